npy_dep = declare_dependency(sources: files('npy.c'), include_directories: '.')

# MinGW has clock_gettime and nanosleep in its POSIX threads.
clock_dep = host_machine.system() == 'windows' ? cc.find_library('winpthread', static: true) : []

sbdm_bench = executable('sbdm-bench',
  'arguments.c', 'bridge.c', 'budget.c', 'generate.c', 'impute.c', 'main.c', 'meter.c', 'network.c', 'run.c',
  'sinkhorn.c', 'suite.c', 'table.c',
  dependencies: [sbdm_dep, npy_dep, json_dep, math_dep, clock_dep],
  c_args: ieee_args,
  link_args: ieee_link_args,
  install: true,
)
benchmark('suite', sbdm_bench, timeout: 600, verbose: true)

executable('interface-jobs', 'interfaces/jobs.c', dependencies: [sbdm_dep, math_dep, clock_dep])

peaks = []
foreach name, flags : kernel_variants
  peaks += static_library('peak_' + name, 'peak.c',
    c_args: [flags, '-DSBI_VARIANT=' + name, '-DSBI_' + name.to_upper()],
    include_directories: [public_includes, private_includes],
    override_options: ['optimization=2'],
  )
endforeach
bench_kernels = executable('kernels', 'kernels.c',
  objects: libsbdm.extract_all_objects(recursive: true),
  link_with: peaks,
  include_directories: [public_includes, private_includes],
  dependencies: library_deps,
)
benchmark('kernels', bench_kernels, timeout: 600, verbose: true)

# The linker takes the program's own pool, and so leaves the archive's.
bench_scaling = executable('scaling', 'scaling.c',
  link_with: static_library('internals', objects: libsbdm.extract_all_objects(recursive: true)),
  include_directories: [public_includes, private_includes],
  dependencies: library_deps,
)
benchmark('scaling', bench_scaling, timeout: 600, verbose: true)
