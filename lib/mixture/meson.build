sources += files(
  'density.c',
  'fit.c',
  'mixture.c',
  'score.c',
)
