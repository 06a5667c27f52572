"""Two lists of names: sounds, words, a shortlist, and the scores of its pairs."""
