suites += {'faults': ['approximator', 'arguments', 'resources', 'threads']}
