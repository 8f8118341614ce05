suites += {'bench': ['harness', 'npy']}
