sources += files('dispatch.c')

typed_sources = files('gibbs.c', 'metric.c', 'nodes.c', 'product.c', 'rows.c')
kernel_builds = {
  'f32': [typed_sources + files('activation.c', 'adam.c', 'distance.c', 'likeness.c', 'philox.c', 'sinusoids.c', 'table.c'), []],
  'f64': [typed_sources, ['-DSBI_DOUBLE']],
}

kernel_variants = {'portable': []}
if host_machine.cpu_family() == 'x86_64'
  wide = ['-mfma']
  if host_machine.system() == 'windows' and cc.get_id() == 'gcc'
    # There GCC spills wide vectors with aligned moves, to a stack that it aligns to 16 bytes only.
    wide += '-Wa,-muse-unaligned-vector-move'
  endif
  # Clang 18 makes the width a feature of its own, which Zig turns off.
  full_width = cc.get_id() == 'clang' ? cc.get_supported_arguments('-mevex512') : []
  kernel_variants += {'avx2': [wide, '-mavx2'], 'avx512': [wide, full_width, '-mavx512f', '-mavx512dq']}
elif host_machine.cpu_family() == 'aarch64'
  kernel_variants += {'neon': []}
endif

# A second table for AVX-512, which adds one kernel.
bf16_build = [files('product_bf16.c', 'table.c'), ['-DSBI_BF16']]

kernel_objects = []
foreach name, flags : kernel_variants
  builds = kernel_builds + (name == 'avx512' ? {'bf16': [bf16_build[0], [bf16_build[1], '-mavx512bf16']]} : {})
  foreach type, build : builds
    kernel_objects += static_library('kernels_@0@_@1@'.format(name, type), build[0],
      c_args: [ieee_args, flags, build[1], '-Wframe-larger-than=32768', '-DSBI_VARIANT=' + name, '-DSBI_' + name.to_upper()],
      include_directories: [public_includes, private_includes],
      gnu_symbol_visibility: 'hidden',
      pic: true,
      # A parent project's -O0 would leave every register tile in memory.
      override_options: ['optimization=2'],
    ).extract_all_objects(recursive: false)
  endforeach
endforeach
