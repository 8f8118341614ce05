suites += {'train': ['sizing']}
