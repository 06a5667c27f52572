"""The sentence encoders that the benchmarks use."""

import os

from sknlpsim import SentenceEncoder

MULTILINGUAL, ENGLISH = "paraphrase-multilingual-MiniLM-L12-v2", "all-MiniLM-L6-v2"


def encoder(model=MULTILINGUAL):
    """Keep the vectors in the folder SKNLPSIM_VECTORS, if set; so never time this."""
    return SentenceEncoder(
        model=f"sentence-transformers/{model}", cache=os.environ.get("SKNLPSIM_VECTORS")
    )
