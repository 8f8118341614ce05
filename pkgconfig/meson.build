import('pkgconfig').generate(libsbdm,
  name: 'libsbdm',
  filebase: 'sbdm',
  description: 'Generative modelling and transport on vector data',
)
meson.override_dependency('sbdm', sbdm_dep)

foreach name : ['sbdmConfig.cmake', 'sbdmConfigVersion.cmake']
  configure_file(input: name + '.in', output: name, configuration: {'VERSION': meson.project_version()},
    install_dir: get_option('libdir') / 'cmake/sbdm')
endforeach
