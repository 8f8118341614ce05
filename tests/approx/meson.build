suites += {'approx': ['network', 'optimizer']}
