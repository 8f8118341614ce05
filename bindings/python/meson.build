site_packages = import('python').find_installation(pure: false).get_install_dir()

install_subdir('sbdm', install_dir: site_packages, install_tag: 'python-runtime',
  exclude_directories: ['__pycache__', '_frames/__pycache__'])

# A wheel holds no symbolic links, so the package's copy has one name, without a version.
shared_module('sbdm',
  objects: libsbdm.extract_all_objects(recursive: true),
  dependencies: library_deps,
  link_args: library_link_args,
  name_prefix: 'lib',
  name_suffix: 'so',
  install: true,
  install_dir: site_packages / 'sbdm',
  install_tag: 'python-runtime',
)
