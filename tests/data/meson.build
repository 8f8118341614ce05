suites += {'data': ['split']}
