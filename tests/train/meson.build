suites += {'train': ['sizing', 'split']}
