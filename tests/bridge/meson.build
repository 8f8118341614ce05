suites += {'bridge': ['awkward', 'closed_form', 'course', 'handle', 'matching']}
