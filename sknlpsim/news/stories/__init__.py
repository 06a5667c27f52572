"""A neighbour graph to stories."""
