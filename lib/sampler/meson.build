sources += files(
  'energy_grid.c',
  'grid.c',
  'integrate.c',
  'langevin.c',
  'r_hat.c',
  'sampler.c',
  'scheme.c',
  'optimal_steps.c',
)
