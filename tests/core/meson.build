suites += {'core': ['cgroup', 'context', 'signals', 'strata']}
