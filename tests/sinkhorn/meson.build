suites += {'sinkhorn': ['certified', 'handle', 'hard', 'large', 'properties', 'results']}
