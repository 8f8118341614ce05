suites += {'approx': ['network']}
