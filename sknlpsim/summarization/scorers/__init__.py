"""Features to a score for each sentence."""
