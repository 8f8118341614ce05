suites += {'sampler': ['langevin', 'sampler', 'scheme']}
