sources += files(
  'examples.c',
  'phases.c',
  'policy.c',
  'record.c',
  'regression.c',
)
