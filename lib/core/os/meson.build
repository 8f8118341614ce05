if host_machine.system() == 'windows'
  sources += files('windows_files.c', 'windows_machine.c', 'windows_threads.c')
else
  sources += files('posix_files.c', 'posix_machine.c', 'posix_threads.c')
endif
if host_machine.system() in ['linux', 'android']
  sources += files('cgroup.c')
endif
