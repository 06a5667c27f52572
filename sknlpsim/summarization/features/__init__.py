"""Analysed sentences to features, and references to targets."""
