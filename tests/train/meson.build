suites += {'train': ['policy']}
