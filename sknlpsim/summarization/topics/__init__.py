"""Documents to analysed sentences."""
