sources += files(
  'noise.c',
)
