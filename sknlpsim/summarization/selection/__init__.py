"""Scored sentences to a summary."""
