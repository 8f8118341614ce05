gap_sources += files('quality.c')
sources += files(
  'energy.c',
  'sliced.c',
)
