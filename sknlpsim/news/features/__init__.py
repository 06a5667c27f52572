"""Documents to an EntityMatrix: names, n-grams, numbers and their union."""
