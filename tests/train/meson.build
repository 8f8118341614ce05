suites += {'train': ['split']}
