suites += {'mixture': ['mixture', 'mixture_fit']}
