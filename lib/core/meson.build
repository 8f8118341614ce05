sources += files(
  'arena.c',
  'context.c',
  'cpu.c',
  'matrix.c',
  'pool.c',
  'sized.c',
  'status.c',
  'tiling.c',
)
subdir('os')
