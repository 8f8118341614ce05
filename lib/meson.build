private_includes = include_directories('.')

sources = []
gap_sources = [] # those that compute with cells that may be NaN
subdir('approx')
subdir('bridge')
subdir('core')
subdir('data')
subdir('discrete')
subdir('kernels')
subdir('linalg')
subdir('metrics')
subdir('mixture')
subdir('model')
subdir('posterior')
subdir('process')
subdir('random')
subdir('sampler')
subdir('score')
subdir('sinkhorn')
subdir('store')
subdir('train')
subdir('table')

json_dep = dependency('libcjson', version: '>=1.7.13')
library_deps = [blas_deps, json_dep, dependency('zlib'), math_dep, threads_dep]
library_args = [ieee_args, blas_args, '-DSBI_VERSION="@0@"'.format(meson.project_version())]
if get_option('default_library') != 'static'
  library_args += '-DSBDM_EXPORTING'
endif
# Clang would compare a NaN before the test that guards against it, which a host may trap.
careful_args = cc.get_id() == 'clang' and host_machine.cpu_family() == 'x86_64' ? '-ffp-exception-behavior=maytrap' : []
gap_objects = static_library('gaps', gap_sources,
  c_args: [library_args, careful_args],
  include_directories: [public_includes, private_includes],
  gnu_symbol_visibility: 'hidden',
  pic: true,
).extract_all_objects(recursive: false)
library_link_args = ieee_link_args
if host_machine.system() not in ['darwin', 'windows']
  library_link_args += '-Wl,--version-script=' + meson.current_source_dir() / 'sbdm.map'
endif
libsbdm = library('sbdm', sources,
  c_args: library_args,
  include_directories: [public_includes, private_includes, blas_includes],
  objects: [kernel_objects, gap_objects],
  dependencies: library_deps,
  gnu_symbol_visibility: 'hidden',
  link_args: library_link_args,
  link_depends: 'sbdm.map',
  version: meson.project_version(),
  soversion: '0',
  install: true,
)
sbdm_dep = declare_dependency(link_with: libsbdm, include_directories: public_includes)
