"""An EntityMatrix to similarities, dense or as a neighbour graph."""
