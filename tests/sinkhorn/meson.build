suites += {'sinkhorn': ['barycentre', 'certified', 'cliffs', 'costs', 'elimination', 'exact', 'grids', 'gromov', 'handle', 'hard', 'huge',
  'laplacian', 'large', 'many', 'partial', 'policy', 'properties', 'ranks', 'results', 'stalls']}
