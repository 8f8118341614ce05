sources += files(
  'arena.c',
  'context.c',
  'cpu.c',
  'matrix.c',
  'os/posix_files.c',
  'pool.c',
  'sized.c',
  'status.c',
  'tiling.c',
)
