suites += {'score': ['awkward_data', 'budget', 'fit', 'impute', 'likelihood', 'mixture', 'mixture_fit', 'own_approximator', 'sample']}
