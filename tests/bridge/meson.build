suites += {'bridge': ['closed_form', 'handle', 'matching']}
