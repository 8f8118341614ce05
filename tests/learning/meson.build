suites += {'learning': ['forwarding', 'invariances']}
