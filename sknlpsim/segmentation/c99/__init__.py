"""Choi's C99: divisive clustering of ranked similarities."""
