project('libsbdm', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.1',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=release', 'default_library=both'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  # A product is fused only where a kernel says so, which keeps results the same across splits.
  '-ffp-contract=off',
  '-fno-math-errno',
  '-Wconversion', '-Wno-sign-conversion', '-Wshadow', '-Wstrict-prototypes',
  '-Wmissing-prototypes', '-Wvla', '-Wundef', '-Wformat=2',
  language: 'c',
)

math_dep = cc.find_library('m')
threads_dep = dependency('threads')

subdir('include')
subdir('lib')
subdir('pkgconfig')

if get_option('programs').disable_auto_if(meson.is_subproject()).allowed()
  subdir('bench')
  subdir('docs/examples')
  subdir('tests')
endif
