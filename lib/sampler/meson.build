sources += files(
  'energy_grid.c',
  'grid.c',
  'integrate.c',
  'langevin.c',
  'particles.c',
  'r_hat.c',
  'sampler.c',
  'scheme.c',
  'tempering.c',
  'optimal_steps.c',
)
