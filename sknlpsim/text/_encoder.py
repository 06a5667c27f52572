"""SentenceEncoder, and how other estimators use any encoder."""

import os
import reprlib
from collections.abc import Sequence
from copy import copy
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import TransformerMixin, clone
from sklearn.utils import gen_batches
from tqdm import tqdm

from sknlpsim._core.arrays import Array, unit_rows
from sknlpsim._core.checks import unexpected
from sknlpsim._core.messages import unwarned, warn
from sknlpsim._core.nesting import is_transformer, plain_output
from sknlpsim._stored import VersionedEstimator
from sknlpsim.exceptions import LongTextWarning
from sknlpsim.text._documents import prose_of
from sknlpsim.text._models import identity_of, is_named, keep_identity, loaded
from sknlpsim.text._reading import StatelessMixin, TextInputMixin, as_documents
from sknlpsim.text._vector_store import MEMORY, Folder, Vectors, key_of

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# So many are kept at a time, and an interrupted run loses no more.
_BATCH_TEXTS = 256


class SentenceEncoder(
    StatelessMixin, TextInputMixin, TransformerMixin, VersionedEstimator
):
    """Turn texts into vectors with a pretrained model; needs the ``encoder`` extra.

    The model is loaded when it is first needed, once a process, and clones share it.
    A pickle holds only its name. Each text is encoded once: the last 256 MB of vectors
    are kept for all encoders of the process. A long run shows its progress on a
    terminal.

    Parameters
    ----------
    model : str, path or object, default="sentence-transformers/paraphrase-\
multilingual-MiniLM-L12-v2"
        The name of a sentence-transformers model, which is downloaded on first use, or
        its folder. Code that comes with a model is never run. Any object with
        ``encode(texts)`` will do too; once it changes, it gets new vectors.
    cache : str or path, default=None
        A folder in which to keep all vectors, for later runs and for other processes.
        It holds none of the texts.

    Notes
    -----
    A model reads only the beginning of a long text: the default, 128 tokens or about 90
    words. :meth:`transform` warns when that happens. Cut such texts first, with
    :class:`~sknlpsim.PassageSplitter`, if the rest matters.

    Examples
    --------
    >>> from sknlpsim import SentenceEncoder
    >>> SentenceEncoder().transform(["I lost my card"]).shape  # doctest: +SKIP
    (1, 384)
    >>> class Lengths:
    ...     def encode(self, texts):
    ...         return [[len(text), text.count(" ")] for text in texts]
    >>> SentenceEncoder(model=Lengths()).transform(["I lost my card"])
    array([[14.,  3.]], dtype=float32)
    """

    def __init__(self, *, model: Any = DEFAULT_MODEL, cache: Any = None) -> None:
        self.model = model
        self.cache = cache

    def transform(self, X: Any) -> Array:
        """Encode each document: its title and its main text, without markup.

        Parameters
        ----------
        X : documents of shape (n_documents,)
            Anything that :func:`sknlpsim.text.as_documents` reads.

        Returns
        -------
        vectors : ndarray of float32 of shape (n_documents, n_dimensions)
            As the model gives them.
        """
        self._check_parameters()
        texts = [_whole_characters(prose_of(document)) for document in as_documents(X)]
        identity = identity_of(self.model)
        if self.cache is not None and not identity:
            warn("The model cannot be pickled, so its vectors are not kept in cache.")
        keys = [key_of(identity or "", text) for text in texts]
        distinct, folder = dict(zip(keys, texts, strict=True)), Folder(self.cache)
        stored = folder.get([*distinct])
        vectors = MEMORY.get([key for key in distinct if key not in stored])
        folder.put(vectors)
        vectors |= stored
        if missing := {k: text for k, text in distinct.items() if k not in vectors}:
            vectors |= self._encode(missing, keep=bool(identity))
            keep_identity(self.model, identity)
        rows = bytearray().join(map(vectors.__getitem__, keys))
        return np.frombuffer(rows, np.float32).reshape(len(keys), -1 if keys else 0)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Name the dimensions.

        Parameters
        ----------
        input_features : None
            Ignored.

        Returns
        -------
        names : ndarray of str of shape (n_dimensions,)
            "sentenceencoder0" and so on.
        """
        with plain_output():
            width = (
                SentenceEncoder(**self.get_params(deep=False)).transform([""]).shape[1]
            )
        return np.array([f"sentenceencoder{n}" for n in range(width)], dtype=object)

    def __sklearn_clone__(self) -> Self:
        return copy(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return copy(self)

    def _check_parameters(self) -> None:
        if not (self.model if is_named(self.model) else hasattr(self.model, "encode")):
            expected = "a model's name, its folder, or an object with encode(texts)"
            raise unexpected("model", self.model, expected)
        if not isinstance(self.cache, str | os.PathLike | None):
            raise ValueError(f"cache is {self.cache!r}; expected a folder or None.")

    def _encode(self, texts: dict[bytes, str], *, keep: bool) -> Vectors:
        model, vectors = loaded(self.model), Vectors()
        # Texts of one length waste least on padding.
        keys = sorted(texts, key=lambda key: len(texts[key]))
        _warn_if_long(model, [texts[key] for key in keys])
        with tqdm(None, "Encoding", len(keys), False, disable=None, delay=1) as bar:
            for rows in gen_batches(len(keys), _BATCH_TEXTS):
                batch = [texts[key] for key in keys[rows]]
                found = _as_vectors(model.encode(batch), len(batch), "The model")
                new = dict(zip(keys[rows], map(np.ndarray.tobytes, found), strict=True))
                if keep:
                    MEMORY.put(new)
                    Folder(self.cache).put(new)
                vectors |= new
                bar.update(len(batch))
        return vectors


def as_encoder(encoder: Any) -> Any:
    """Read an `encoder` parameter into a transformer of texts, or None."""
    if is_named(encoder):
        return SentenceEncoder(model=encoder)
    if encoder is not None and not is_transformer(encoder):
        raise ValueError(
            f"encoder is {reprlib.repr(encoder)}; expected a model's name or a "
            "transformer of texts. Wrap a model in SentenceEncoder(model=...)."
        )
    return encoder


def encoder_name(encoder: Any) -> str | None:
    """What tells an `encoder` parameter from another, in any process."""
    if (encoder := as_encoder(encoder)) is None:
        return None
    model = encoder.model if isinstance(encoder, SentenceEncoder) else encoder
    return (
        f"the encoder {os.fspath(model) if is_named(model) else type(model).__name__}"
    )


def fit_encoder(encoder: Any, texts: Sequence[str]) -> Any:
    """Make an `encoder` parameter ready for :func:`unit_vectors`."""
    encoder = as_encoder(encoder)
    with plain_output():
        return encoder if encoder is None else clone(encoder).fit([*texts])


def unit_vectors(encoder: Any, texts: Sequence[str]) -> Array:
    """Encode sentences or clauses, as dense rows of length 1."""
    # Such texts say at their start what they are about.
    with plain_output(), unwarned(LongTextWarning):
        vectors = encoder.transform([*texts])
    return unit_rows(_as_vectors(vectors, len(texts), "encoder"))


def _whole_characters(text: str) -> str:
    """Replace half of an emoji, which no tokenizer takes."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _as_vectors(output: Any, n_texts: int, name: str) -> Array:
    vectors = np.asarray(
        output.toarray() if sparse.issparse(output) else output, np.float32
    )
    if vectors.ndim != 2 or len(vectors) != n_texts or not np.isfinite(vectors).all():
        raise ValueError(
            f"{name} gave an array of shape {vectors.shape} for {n_texts} texts; "
            "expected a row of finite numbers for each."
        )
    return vectors


def _warn_if_long(model: Any, texts: list[str]) -> None:
    limit, tokenizer = (
        getattr(model, n, None) for n in ("max_seq_length", "tokenizer")
    )
    if not (limit and callable(tokenizer)):
        return
    # A token has at least a character, and hardly ever twenty.
    beginnings = (text[: 20 * limit] for text in texts if len(text) > limit - 2)
    if n_long := sum(
        len(tokenizer(text, verbose=False)["input_ids"]) > limit for text in beginnings
    ):
        warn(
            f"The model reads only the first {limit} tokens of a text, and {n_long:,} "
            "of those given are longer. Cut them with PassageSplitter if the rest "
            "matters.",
            LongTextWarning,
        )
