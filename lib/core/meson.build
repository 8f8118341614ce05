sources += files(
  'arena.c',
  'calls.c',
  'context.c',
  'cpu.c',
  'create.c',
  'matrix.c',
  'pool.c',
  'sized.c',
  'status.c',
  'strata.c',
  'tiling.c',
)
subdir('os')
