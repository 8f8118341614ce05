png_dep = dependency('libpng')
example_dep = declare_dependency(
  link_with: static_library('example', 'example.c', dependencies: [sbdm_dep, png_dep, math_dep]),
  dependencies: [sbdm_dep, math_dep],
)

examples = {
  'align': ['align-test.png'],
  'bridge': ['bridge-test.png', '100'],
  'colours': [files('pagoda.png', 'flower.png'), 'colours-test.png'],
  'course': ['course-test.png', '100'],
  'digits': [files('digits.txt'), 'digits-test.png', '100'],
  'posterior': ['posterior-test.png', '100'],
  'shapes': ['shapes-test.png'],
  'table': [files('health.txt'), 'table-test.png', '100'],
  'transport': ['transport-test.png'],
}
foreach name, arguments : examples
  test(name, executable(name, name + '.c', dependencies: example_dep),
    args: arguments, suite: name == 'posterior' ? ['examples', 'long'] : 'examples', timeout: 900)
endforeach
