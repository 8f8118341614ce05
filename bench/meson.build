npy_dep = declare_dependency(sources: files('npy.c'), include_directories: '.')

sbdm_bench = executable('sbdm-bench',
  'arguments.c', 'bridge.c', 'budget.c', 'generate.c', 'impute.c', 'main.c', 'network.c', 'run.c', 'sinkhorn.c',
  dependencies: [sbdm_dep, npy_dep, jansson_dep, math_dep],
  install: true,
)
