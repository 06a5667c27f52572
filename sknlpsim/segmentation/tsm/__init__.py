"""The structured topic model of Du, Buntine and Johnson."""
