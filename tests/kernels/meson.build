suites += {'kernels': ['distance', 'elementwise', 'gibbs', 'philox', 'product']}
