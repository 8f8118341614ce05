suites += {'store': ['files', 'saving']}
