gap_sources += files('repeats.c')
sources += files(
  'dataset.c',
  'examples.c',
  'phases.c',
  'record.c',
  'regression.c',
  'sizing.c',
  'split.c',
)
