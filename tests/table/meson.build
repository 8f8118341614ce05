suites += {'table': ['transform']}
