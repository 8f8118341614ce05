suites += {'sampler': ['langevin', 'sampler', 'scheme', 'tempering']}
