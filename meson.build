project('libsbdm', 'c',
  version: '0.3.0',
  license: 'MIT',
  meson_version: '>=1.0.1',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=release', 'default_library=both'],
)

cc = meson.get_compiler('c')
if cc.get_argument_syntax() != 'gcc'
  error('libsbdm is built with GCC or Clang; on Windows, with MinGW-w64. Any compiler can use the result.')
endif
add_project_arguments(
  '-D_GNU_SOURCE',
  '-Wconversion', '-Wno-sign-conversion', '-Wshadow', '-Wstrict-prototypes',
  '-Wmissing-prototypes', '-Wvla', '-Wundef', '-Wformat=2',
  language: 'c',
)

if host_machine.system() == 'windows'
  # Formats are C99's, through MinGW's own printf, but GCC would check them against Microsoft's.
  # MinGW's isfinite and its kin mention a conversion to float that they never make.
  add_project_arguments('-D_FILE_OFFSET_BITS=64', '-Wno-format', '-Wno-float-conversion', language: 'c')
endif

# Targets name these themselves, since only their own flags come after a user's or a parent's.
# A product is fused only where a kernel says so, which keeps results the same across splits.
ieee_args = ['-ffp-contract=off', '-fno-fast-math', '-fno-math-errno']
# Each undoes a flag that links in code to set flush-to-zero on loading. Any later -O undoes -Ofast.
ieee_link_args = ['-fno-fast-math', '-fno-unsafe-math-optimizations', '-O3']
ieee_link_args += cc.get_supported_link_arguments('-mno-daz-ftz')

math_dep = cc.find_library('m')
threads_dep = host_machine.system() == 'windows' ? [] : dependency('threads')

subdir('include')
subdir('lib')
subdir('pkgconfig')
if get_option('python')
  subdir('bindings/python')
endif

if get_option('programs').disable_auto_if(meson.is_subproject()).allowed()
  subdir('bench')
  if dependency('libpng', required: not meson.is_cross_build()).found()
    subdir('docs/examples')
  endif
  subdir('tests')
endif
