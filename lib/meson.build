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

subdir('kernels')

sources = files(
  'approx/describe.c',
  'approx/instance.c',
  'approx/network.c',
  'approx/network_evaluate.c',
  'approx/network_fold.c',
  'approx/network_fold_step.c',
  'approx/network_pass.c',
  'approx/network_state.c',
  'approx/network_train.c',
  'bridge/assess.c',
  'bridge/calibrate.c',
  'bridge/clock.c',
  'bridge/coupling.c',
  'bridge/cross.c',
  'bridge/drift.c',
  'bridge/file.c',
  'bridge/fit.c',
  'bridge/frame.c',
  'bridge/matching.c',
  'bridge/plan.c',
  'bridge/population.c',
  'bridge/refine.c',
  'bridge/route.c',
  'bridge/transport.c',
  'core/arena.c',
  'core/context.c',
  'core/cpu.c',
  'core/matrix.c',
  'core/pool.c',
  'core/sized.c',
  'core/status.c',
  'core/tiling.c',
  'kernels/dispatch.c',
  'linalg/blas_lock.c',
  'linalg/product.c',
  'linalg/symmetric.c',
  'metrics/energy.c',
  'metrics/sliced.c',
  'process/brownian_bridge.c',
  'process/ou.c',
  'process/simulate.c',
  'process/times.c',
  'random/noise.c',
  'sampler/energy_grid.c',
  'sampler/grid.c',
  'sampler/integrate.c',
  'sampler/langevin.c',
  'sampler/r_hat.c',
  'sampler/sampler.c',
  'sampler/scheme.c',
  'score/budget.c',
  'score/denoising.c',
  'score/energy.c',
  'score/evaluator.c',
  'score/file.c',
  'score/fit.c',
  'score/flow.c',
  'score/gaps.c',
  'score/levels.c',
  'score/likelihood.c',
  'score/mixture.c',
  'score/mixture_density.c',
  'score/mixture_fit.c',
  'score/mixture_score.c',
  'score/model.c',
  'score/sample.c',
  'sinkhorn/affinity.c',
  'sinkhorn/anderson.c',
  'sinkhorn/coarse.c',
  'sinkhorn/descent.c',
  'sinkhorn/draw.c',
  'sinkhorn/feasibility.c',
  'sinkhorn/gradient.c',
  'sinkhorn/groups.c',
  'sinkhorn/halving.c',
  'sinkhorn/iterate.c',
  'sinkhorn/merge.c',
  'sinkhorn/offsets.c',
  'sinkhorn/plan.c',
  'sinkhorn/precision.c',
  'sinkhorn/problem.c',
  'sinkhorn/scan.c',
  'sinkhorn/sieve.c',
  'sinkhorn/sinkhorn.c',
  'sinkhorn/softmax.c',
  'sinkhorn/solve.c',
  'sinkhorn/start.c',
  'sinkhorn/summary.c',
  'sinkhorn/sweep.c',
  'store/archive.c',
  'store/place.c',
  'store/safetensors.c',
  'train/examples.c',
  'train/record.c',
  'train/regression.c',
  'train/split.c',
  'transform/apply.c',
  'transform/column.c',
  'transform/describe.c',
  'transform/domain.c',
  'transform/fit.c',
  'transform/relations.c',
  'transform/whitening.c',
)

jansson_dep = dependency('jansson')
library_deps = [blas_deps, jansson_dep, dependency('zlib'), math_dep, threads_dep]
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
