suites += {'bridge': ['awkward', 'biology', 'closed_form', 'course', 'handle', 'matching']}
