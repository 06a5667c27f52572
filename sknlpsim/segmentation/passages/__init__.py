"""Cutting to a length."""
