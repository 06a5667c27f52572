"""Names in text: capitalised runs, places, NER adapters and spelling skeletons."""
