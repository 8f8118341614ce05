suites += {'store': ['files']}
