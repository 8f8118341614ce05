sources += files(
  'file.c',
  'head.c',
  'learn.c',
  'posterior.c',
  'prior.c',
  'route.c',
)
gap_sources += files('fit.c', 'infer.c', 'joint.c', 'likelihood.c')
