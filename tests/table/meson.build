suites += {'table': ['calendar', 'columns', 'recorded', 'records', 'rules', 'whitening']}
