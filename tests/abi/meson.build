suites += {'abi': ['sized']}
