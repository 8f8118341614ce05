sources += files(
  'dataset.c',
  'examples.c',
  'phases.c',
  'record.c',
  'regression.c',
  'repeats.c',
  'sizing.c',
  'split.c',
)
