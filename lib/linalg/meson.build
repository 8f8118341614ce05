sources += files(
  'basis.c',
  'blas_lock.c',
  'multiply.c', 'product.c',
  'symmetric.c',
)

# Declares the functions with 64-bit integers, of which a 32-bit library reads and writes only the
# lower half. It exits with 64 if either library uses the upper one.
width_probe = '''
#include <stdint.h>
double cblas_ddot(int64_t count, const double *x, int64_t x_step, const double *y, int64_t y_step);
void ilaver_(int64_t *major, int64_t *minor, int64_t *patch);
int main(void) {
    const double one = 1;
    int64_t version[3] = {-1, -1, -1};
    ilaver_(&version[0], &version[1], &version[2]);
    return version[0] >= 0 || cblas_ddot(INT64_MIN + 1, &one, 1, &one, 1) != 1 ? 64 : 0;
}'''

blas_deps = []
foreach name : get_option('blas')
  if name == 'accelerate'
    candidate = dependency('appleframeworks', modules: 'Accelerate', required: false)
    blas_header = 'Accelerate/Accelerate.h'
  else
    candidate = dependency(name, required: false)
    blas_header = name.startswith('mkl') ? 'mkl_cblas.h' : 'cblas.h'
  endif
  blas_prefix = '#include <@0@>\n'.format(blas_header)
  if candidate.found() and cc.links(blas_prefix + 'int main(void) { return (int)cblas_ddot(0, 0, 1, 0, 1); }',
                                    dependencies: candidate, name: 'CBLAS in ' + name)
    blas_deps = [candidate]
    blas_name = '@0@ @1@'.format(name, candidate.version())
    break
  endif
endforeach
if blas_deps.length() == 0
  error('No CBLAS with its header was found. Install OpenBLAS, or name another with -Dblas=NAME.')
endif
if not cc.links(width_probe, dependencies: blas_deps, name: 'LAPACK in ' + blas_name)
  blas_deps += dependency('lapack')
endif

# The header is all that a cross build can ask. It may belong to another build than the library.
narrow = cc.compiles(blas_prefix + '''_Static_assert(_Generic(&cblas_ddot,
    double (*)(int, const double *, int, const double *, int): 1, default: 0), "");''',
  dependencies: blas_deps, name: 'CBLAS with 32-bit integers')
if narrow and meson.can_run_host_binaries()
  probe = cc.run(width_probe, dependencies: blas_deps, name: 'BLAS and LAPACK with 32-bit integers')
  narrow = not probe.compiled() or probe.returncode() != 64
endif
if not narrow
  error(blas_name, 'or its LAPACK has 64-bit integers. Name one with 32-bit integers (LP64) with -Dblas=NAME.')
endif

blas_args = ['-DSBI_BLAS_NAME="@0@"'.format(blas_name)]
blas_includes = []
if blas_header != 'cblas.h'
  configure_file(input: 'cblas.h.in', output: 'cblas.h', configuration: {'HEADER': blas_header})
  blas_includes = include_directories('.')
endif
if blas_name.startswith('accelerate')
  # Its older interface is deprecated, but is the one that every version of macOS has.
  blas_args += '-Wno-deprecated-declarations'
endif
