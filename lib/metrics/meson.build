sources += files(
  'energy.c',
  'quality.c',
  'sliced.c',
)
