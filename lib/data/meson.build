gap_sources += files('repeats.c')
sources += files('dataset.c', 'split.c')
