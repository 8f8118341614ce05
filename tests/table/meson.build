suites += {'table': ['columns', 'rules', 'whitening']}
