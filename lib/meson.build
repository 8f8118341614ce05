private_includes = include_directories('.')

blas_deps = []
foreach name : get_option('blas')
  candidate = dependency(name, required: false)
  if candidate.found() and cc.has_function('cblas_sgemm', dependencies: candidate)
    blas_deps = [candidate]
    blas_name = '@0@ @1@'.format(name, candidate.version())
    break
  endif
endforeach
if blas_deps.length() == 0
  error('No CBLAS was found. Install OpenBLAS, or name another with -Dblas=NAME.')
endif
if not cc.has_function('dsyevd_', dependencies: blas_deps)
  blas_deps += dependency('lapack')
endif

sources = []
subdir('approx')
subdir('bridge')
subdir('core')
subdir('kernels')
subdir('linalg')
subdir('metrics')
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
version_script = '-Wl,--version-script=' + meson.current_source_dir() / 'sbdm.map'
libsbdm = library('sbdm', sources,
  c_args: ['-DSBI_VERSION="@0@"'.format(meson.project_version()), '-DSBI_BLAS_NAME="@0@"'.format(blas_name)],
  include_directories: [public_includes, private_includes],
  objects: kernel_objects,
  dependencies: library_deps,
  gnu_symbol_visibility: 'hidden',
  link_args: host_machine.system() == 'darwin' ? [] : [version_script],
  link_depends: 'sbdm.map',
  version: meson.project_version(),
  soversion: '0',
  install: true,
)
sbdm_dep = declare_dependency(link_with: libsbdm, include_directories: public_includes)
