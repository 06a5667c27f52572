"""The SQLite file that carries stories from one run to the next."""
