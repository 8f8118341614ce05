suites += {'metrics': ['compare', 'metrics']}
