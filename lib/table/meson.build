sources += files(
  'apply.c',
  'column.c',
  'describe.c',
  'domain.c',
  'fit.c',
  'relations.c',
  'whitening.c',
)
