sources += files(
  'energy.c',
  'sliced.c',
)
