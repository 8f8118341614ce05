import('pkgconfig').generate(libsbdm,
  name: 'libsbdm',
  filebase: 'sbdm',
  description: 'Generative modelling and transport on vector data',
)
meson.override_dependency('sbdm', sbdm_dep)
