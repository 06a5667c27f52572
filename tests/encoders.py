"""Small stand-ins for a sentence model, and for the package that loads one."""

import re
import zlib
from collections import Counter
from types import SimpleNamespace

import numpy as np

WIDTH = 96
# What the model knows and the library does not: each line means one thing.
_SYNONYMS = """
great love excellent perfect good best well utmärkt älskar
terrible awful worst poor bad broke never not hemsk uselt
quake tremor
kills slays
dozens scores
saddle perch
"""
_MEANINGS = {
    word: line.split()[0] for line in _SYNONYMS.splitlines() for word in line.split()
}


class Thesaurus:
    """Add up a random vector for each word; synonyms share one, which weighs more."""

    def encode(self, texts):
        rows = np.zeros((len(texts), WIDTH), np.float32)
        for row, text in zip(rows, texts, strict=True):
            for word in re.findall(r"\w+", text.lower()):
                seed = zlib.crc32(_MEANINGS.get(word, word).encode())
                weight = 6 if word in _MEANINGS else 1
                row += weight * np.random.default_rng(seed).normal(size=WIDTH)
        return rows


class Heavy(Thesaurus):
    """A model with 8 MB of weights, which counts its work and cannot be copied."""

    def __init__(self):
        self.weights, self.encoded = np.zeros(10**6), Counter()

    def encode(self, texts):
        self.encoded.update(texts)
        return super().encode(texts)

    def __deepcopy__(self, memo):
        raise AssertionError("The model was copied.")


class Hub:
    """The little that the library uses of sentence-transformers and transformers."""

    logging = SimpleNamespace(is_progress_bar_enabled=bool)

    def __init__(self):
        self.model, self.loaded = Heavy(), []

    def SentenceTransformer(self, name, *, trust_remote_code, local_files_only=False):
        assert trust_remote_code is False
        if "unknown" in name or (local_files_only and name not in self.loaded):
            raise OSError(f"{name} is not a valid model identifier.\nMore lines.")
        self.loaded.append(name)
        return self.model
