sources += files(
  'brownian_bridge.c',
  'ou.c',
  'simulate.c',
  'times.c',
)
