suites += {'kernels': ['distance', 'elementwise', 'gibbs', 'likeness', 'philox', 'product']}
