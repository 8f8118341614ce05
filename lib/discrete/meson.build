sources += files(
  'discrete.c',
  'masking.c',
  'reveal.c',
)
