meson.override_dependency('sbdm', sbdm_dep)

pkgconfig = import('pkgconfig')
description = 'Generative modelling and transport on vector data'
pkgconfig.generate(libsbdm, name: 'libsbdm', filebase: 'sbdm', description: description)

# Given -lsbdm, a linker takes the shared library, even after `pkg-config --static`.
kind = get_option('default_library')
if kind != 'shared'
  pkgconfig.generate(name: 'libsbdm', filebase: 'sbdm-static', description: description + ', as an archive',
    version: meson.project_version(), libraries: ['${libdir}/libsbdm.a', library_deps])
endif

# The CMake package uses these paths only relative to each other, so that it can be moved.
installed = {'VERSION': meson.project_version(), 'KIND': kind}
libdir = get_option('prefix') / get_option('libdir')
installed += {'LIBDIR': libdir, 'INCLUDEDIR': get_option('prefix') / get_option('includedir')}
if host_machine.system() == 'windows'
  installed += {'SHARED_FILE': get_option('prefix') / get_option('bindir') / 'libsbdm-0.dll'}
else
  installed += {'SHARED_FILE': libdir / (host_machine.system() == 'darwin' ? 'libsbdm.0.dylib' : 'libsbdm.so.0')}
endif
foreach name : ['sbdmConfig.cmake', 'sbdmConfigVersion.cmake']
  configure_file(input: name + '.in', output: name, configuration: installed,
    install_dir: get_option('libdir') / 'cmake/sbdm')
endforeach
