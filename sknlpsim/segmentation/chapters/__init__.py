"""Segments with titles and times."""
