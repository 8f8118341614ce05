suites += {'sinkhorn': ['barycentre', 'certified', 'cliffs', 'costs', 'elimination', 'exact', 'grids', 'handle', 'hard', 'huge',
  'laplacian', 'large', 'policy', 'properties', 'ranks', 'results']}
