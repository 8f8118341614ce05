suites += {'sinkhorn': ['certified', 'elimination', 'handle', 'hard', 'large', 'properties', 'results']}
