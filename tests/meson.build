cmocka_dep = dependency('cmocka')
cc.has_header('Random123/philox.h', required: true)
test_includes = [public_includes, private_includes, include_directories('support')]

# Tests link the library's objects, so that they can reach its private functions too.
support = static_library('support', 'support/support.c', 'support/transport.c',
  objects: libsbdm.extract_all_objects(recursive: true),
  include_directories: test_includes,
  dependencies: cmocka_dep,
)
support_dep = declare_dependency(link_with: support, include_directories: test_includes,
  dependencies: [cmocka_dep, library_deps])

# With SIMDe, the AVX-512 kernels are tested on any x86 CPU.
emulated_dep = []
if host_machine.cpu_family() == 'x86_64' and cc.has_header('simde/x86/avx512.h')
  emulated = []
  foreach type, build : kernel_builds
    emulated += static_library('kernels_emulated_' + type, build[0],
      c_args: [build[1], '-DSBI_VARIANT=emulated', '-DSBI_AVX512', '-Wno-psabi'],
      include_directories: [test_includes, include_directories('kernels/emulated')],
      override_options: ['optimization=1'],
    )
  endforeach
  emulated_dep = declare_dependency(link_with: emulated, compile_args: '-DWITH_EMULATED_AVX512')
endif

suites = {
  'approx': ['network'],
  'bench': ['harness', 'npy'],
  'bridge': ['closed_form', 'handle', 'matching'],
  'core': ['context'],
  'kernels': ['distance', 'elementwise', 'gibbs', 'philox', 'product'],
  'metrics': ['metrics'],
  'process': ['brownian_bridge', 'ou'],
  'random': ['noise'],
  'sampler': ['langevin', 'sampler', 'scheme'],
  'score': ['awkward_data', 'budget', 'fit', 'impute', 'likelihood', 'mixture', 'mixture_fit', 'own_approximator', 'sample'],
  'sinkhorn': ['certified', 'handle', 'hard', 'properties', 'results'],
  'train': ['split'],
  'transform': ['transform'],
}
suite_deps = {'bench': [npy_dep, jansson_dep], 'kernels': emulated_dep, 'sinkhorn': [npy_dep, jansson_dep]}
test_environment = {
  'SBDM_BENCH': sbdm_bench.full_path(),
  'SINKHORN_CASES': meson.current_source_dir() / 'sinkhorn/cases',
}

foreach suite, names : suites
  foreach name : names
    program = executable(suite + '_' + name, suite / name + '.c',
      dependencies: [support_dep, suite_deps.get(suite, [])])
    test(name, program, suite: suite, timeout: 900, depends: sbdm_bench, env: test_environment)
  endforeach
endforeach
