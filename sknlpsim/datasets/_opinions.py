"""Small samples of reviews, some with questions and reference summaries."""

import json
from importlib.resources import files

from sklearn.utils import Bunch

_CAUTION = (
    "All of it is model-written, about invented products: use it to try the API, and "
    "not to measure quality."
)
_DESCRIPTION = (
    "Six questions, each with five short English reviews and two reference summaries. "
    + _CAUTION
)


def load_opinions() -> Bunch:
    """Load six questions with model-written reviews and reference summaries.

    Returns
    -------
    sample : Bunch
        ``topics`` holds a mapping with ``query`` and five ``documents`` for each
        question, ``references`` two summaries for each, and ``DESCR`` a description.

    Examples
    --------
    >>> from sknlpsim.datasets import load_opinions
    >>> load_opinions().topics[1]["query"]
    'What do guests dislike about the Harbour Hotel?'
    """
    path = files("sknlpsim.datasets") / "data" / "opinions.json"
    topics = json.loads(path.read_text(encoding="utf-8"))
    references = [topic.pop("references") for topic in topics]
    return Bunch(topics=topics, references=references, DESCR=_DESCRIPTION)


def load_reviews() -> Bunch:
    """Load 110 short, model-written reviews of an invented kettle and headphones.

    Returns
    -------
    sample : Bunch
        ``data`` holds a mapping with ``product``, ``rating`` (from 1 to 5) and ``text``
        for each review, and ``DESCR`` a description.

    Examples
    --------
    >>> from sknlpsim.datasets import load_reviews
    >>> load_reviews().data[37]
    {'product': 'Brightwell kettle', 'rating': 1, 'text': 'It leaks.'}
    """
    path = files("sknlpsim.datasets") / "data" / "reviews.jsonl"
    reviews = [*map(json.loads, path.read_text(encoding="utf-8").splitlines())]
    return Bunch(data=reviews, DESCR=f"110 English reviews of two products. {_CAUTION}")
