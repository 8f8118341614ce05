suites += {'core': ['cgroup', 'context', 'signals']}
