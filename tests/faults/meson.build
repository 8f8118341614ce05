suites += {'faults': ['approximator', 'arguments', 'messages', 'resources', 'threads', 'traps']}
