suites += {'score': ['awkward_data', 'budget', 'calibration', 'conditions', 'fit', 'impute', 'likelihood', 'own_approximator', 'pace', 'privacy', 'sample', 'tables']}
