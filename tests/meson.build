cmocka_dep = dependency('cmocka')
cc.has_header('Random123/philox.h', required: true)
test_includes = [public_includes, private_includes, include_directories('support')]

# Tests link the library's objects, so that they can reach its private functions too.
support = static_library('support', 'support/subjects.c', 'support/support.c', 'support/transport.c',
  objects: libsbdm.extract_all_objects(recursive: true),
  c_args: ieee_args,
  include_directories: test_includes,
  dependencies: cmocka_dep,
)
support_dep = declare_dependency(link_with: support, include_directories: test_includes,
  dependencies: [cmocka_dep, library_deps, dependency('threads')])

# With SIMDe, the AVX-512 kernels are tested on any x86 CPU. A sanitizer takes minutes to
# build them, and sees the same source in the native variants.
emulated_dep = []
if host_machine.cpu_family() == 'x86_64' and cc.has_header('simde/x86/avx512.h')
  emulated = []
  foreach type, build : kernel_builds + {'bf16': bf16_build}
    emulated += static_library('kernels_emulated_' + type, build[0],
      c_args: [ieee_args, build[1], '-DSBI_VARIANT=emulated', '-DSBI_AVX512', '-Wno-psabi', '-fno-sanitize=address,undefined'],
      include_directories: [test_includes, include_directories('kernels/emulated')],
      override_options: ['optimization=1'],
    )
  endforeach
  emulated_dep = declare_dependency(link_with: emulated, compile_args: '-DWITH_EMULATED_AVX512')
endif

suites = {}
subdir('abi')
subdir('approx')
subdir('bench')
subdir('bridge')
subdir('core')
subdir('data')
subdir('faults')
subdir('kernels')
subdir('learning')
subdir('metrics')
subdir('mixture')
subdir('model')
subdir('posterior')
subdir('process')
subdir('random')
subdir('sampler')
subdir('sinkhorn')
subdir('store')
subdir('train')
subdir('table')
suite_deps = {'bench': npy_dep, 'kernels': emulated_dep, 'sinkhorn': [npy_dep, dependency('jansson', required: not meson.is_cross_build(), disabler: true)]}
# These train to full accuracy, on code that shorter tests also reach.
long = ['invariances', 'matching', 'posterior']
linux_only = ['cgroup', 'harness', 'resources', 'saving', 'signals', 'threads', 'traps']
link_args = {'resources': '-Wl,--wrap=pthread_create', 'saving': '-Wl,--wrap=fsync'}
test_environment = {
  'SBDM_FIXTURES': meson.current_source_dir() / 'store/fixtures',
  'SBDM_BENCH': sbdm_bench.full_path(),
  'SINKHORN_CASES': meson.current_source_dir() / 'sinkhorn/cases',
}

foreach suite, names : suites
  foreach name : names
    if name in linux_only and host_machine.system() != 'linux'
      continue
    endif
    program = executable(suite + '_' + name, suite / name + '.c',
      dependencies: [support_dep, suite_deps.get(suite, [])], link_args: [ieee_link_args, link_args.get(name, [])],
      c_args: [ieee_args, '-DPROJECT_VERSION="@0@"'.format(meson.project_version())])
    test(name, program, suite: name in long ? [suite, 'long'] : suite, timeout: 900, depends: name == 'harness' ? sbdm_bench : [],
      env: test_environment, priority: name in long + ['traps'] ? 1 : 0)
  endforeach
endforeach

executable('write_fixtures', 'store/write_fixtures.c', dependencies: support_dep)

static_library('layout', 'abi/layout.c', include_directories: public_includes)
test('headers', find_program('abi/headers.sh'), suite: 'abi')

# A page's first C block is a whole program, which is run, or else a fragment, which is compiled.
first_block = find_program('docs/first_block.sh')
pages = ['approximators', 'embedding']
fragments = ['README', 'bridges', 'files', 'inference', 'score-model', 'sinkhorn', 'tables']
foreach page : pages
  source = custom_target(input: '../docs' / page + '.md', output: page + '.c', command: [first_block, '@INPUT@', '@OUTPUT@'])
  test(page, executable('page_' + page, source, dependencies: [sbdm_dep, math_dep]), suite: 'docs', timeout: 900)
endforeach
foreach page : fragments
  block = custom_target(input: (page == 'README' ? '..' : '../docs') / page + '.md', output: page + '.inc', command: [first_block, '@INPUT@', '@OUTPUT@'])
  source = configure_file(input: 'docs/fragment.c.in', output: page + '.c', configuration: {'BLOCK': page + '.inc'})
  static_library('page_' + page, source, dependencies: declare_dependency(sources: block),
    include_directories: public_includes, c_args: '-Wno-unused')
endforeach

# fuzz/run.sh links these against libFuzzer.
foreach name : host_machine.system() == 'linux' ? ['model_file', 'npy_file'] : []
  static_library('fuzz_' + name, 'fuzz' / name + '.c', dependencies: npy_dep, include_directories: test_includes)
endforeach

# Other languages use the installed library. Each script skips itself if its toolchain is absent.
# Slow tests start first, so that none runs alone at the end.
if get_option('b_sanitize') == 'none' and not meson.is_cross_build()
  foreach name : ['cpp', 'julia', 'mpi', 'onnx', 'python', 'rust']
    test(name, find_program('ffi/installed.sh'), suite: 'ffi', timeout: 900, priority: name == 'mpi' ? -1 : 1, is_parallel: name != 'mpi',
      args: [meson.project_build_root(), get_option('prefix'), get_option('libdir'), name])
  endforeach
endif
