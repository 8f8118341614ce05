suites += {'score': ['awkward_data', 'budget', 'calibration', 'conditions', 'fit', 'impute', 'likelihood', 'mixture', 'mixture_fit', 'own_approximator', 'pace', 'privacy', 'sample', 'tables']}
