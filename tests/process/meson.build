suites += {'process': ['brownian_bridge', 'ou']}
