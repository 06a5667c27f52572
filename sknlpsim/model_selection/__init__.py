"""Splitters and scorers for hyperparameter search."""
