sources += files(
  'examples.c',
  'record.c',
  'regression.c',
  'split.c',
)
