"""Topics of a hierarchical Dirichlet process, and C99 over them."""
