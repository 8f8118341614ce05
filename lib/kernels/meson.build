kernel_sources = files('activation.c', 'adamw.c', 'philox.c', 'product.c', 'table.c')

kernel_variants = {'portable': []}
if host_machine.cpu_family() == 'x86_64'
  kernel_variants += {'avx2': ['-mavx2', '-mfma'], 'avx512': ['-mavx512f', '-mavx512dq', '-mfma']}
elif host_machine.cpu_family() == 'aarch64'
  kernel_variants += {'neon': []}
endif

kernel_objects = []
foreach name, flags : kernel_variants
  kernel_objects += static_library('kernels_' + name, kernel_sources,
    c_args: [flags, '-DSBI_VARIANT=' + name, '-DSBI_' + name.to_upper()],
    include_directories: [public_includes, private_includes],
    gnu_symbol_visibility: 'hidden',
    pic: true,
    # A parent project's -O0 would leave every register tile in memory.
    override_options: ['optimization=2'],
  ).extract_all_objects(recursive: false)
endforeach
