suites += {'posterior': ['head', 'posterior']}
