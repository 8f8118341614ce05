suites += {'abi': ['options', 'orders', 'sized']}
