suites += {'random': ['noise', 'seeds']}
