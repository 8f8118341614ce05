"""Between data frames and the matrices that a model takes."""
