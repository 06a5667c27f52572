"""Clauses with their sides and terms → themes, quotes and support."""
