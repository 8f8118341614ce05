sources += files(
  'examples.c',
  'phases.c',
  'record.c',
  'regression.c',
  'sizing.c',
)
