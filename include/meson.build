public_includes = include_directories('.')
install_subdir('sbdm', install_dir: get_option('includedir'))
