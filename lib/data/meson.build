sources += files(
  'conditions.c',
  'dataset.c',
  'directions.c',
  'split.c',
)
gap_sources += files('groups/keys.c', 'groups/repeats.c', 'groups/ties.c', 'groups/valley.c')
