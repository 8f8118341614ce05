sources += files(
  'energy_grid.c',
  'grid.c',
  'integrate.c',
  'langevin.c',
  'r_hat.c',
  'sampler.c',
  'scheme.c',
  'shortcut.c',
)
