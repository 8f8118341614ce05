project('user', 'c')
executable('main', 'main.c', dependencies: dependency('sbdm', fallback: 'libsbdm'))
