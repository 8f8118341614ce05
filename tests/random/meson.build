suites += {'random': ['noise']}
