"""Clauses, their sides and their terms → themes, quotes and support."""
