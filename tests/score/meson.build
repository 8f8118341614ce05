suites += {'score': ['awkward_data', 'budget', 'conditions', 'fit', 'impute', 'likelihood', 'mixture', 'mixture_fit', 'own_approximator', 'privacy', 'sample', 'tables']}
