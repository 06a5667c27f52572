"""Scores for clusterings, retrieval, segmentations and summaries."""
