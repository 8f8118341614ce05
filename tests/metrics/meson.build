suites += {'metrics': ['metrics']}
