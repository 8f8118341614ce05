suites += {'core': ['context']}
