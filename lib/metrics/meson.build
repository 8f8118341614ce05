gap_sources += files('compare.c', 'detection.c', 'quality.c')
sources += files(
  'boosting.c',
  'energy.c',
  'sliced.c',
)
