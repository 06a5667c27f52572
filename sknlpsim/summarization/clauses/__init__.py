"""Sentences to clauses, and what the lists and a pile say of their words."""
