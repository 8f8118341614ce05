sources += files(
  'bound.c',
  'budget.c',
  'denoising.c',
  'diffusion.c',
  'energy.c',
  'evaluator.c',
  'flow.c',
  'levels.c',
  'scale.c',
  'schedule.c',
  'steps.c',
)
