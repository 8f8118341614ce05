sources += files(
  'blas_lock.c',
  'product.c',
  'symmetric.c',
)
