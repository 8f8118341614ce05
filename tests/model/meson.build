suites += {'model': ['awkward_data', 'budget', 'calibration', 'conditions', 'fit', 'impute', 'likelihood', 'own_approximator', 'privacy', 'sample', 'scales',  'schedule', 'tables']}
