"""A small sample of questions, reviews and reference summaries."""

import json
from importlib.resources import files

from sklearn.utils import Bunch

_DESCRIPTION = (
    "Six questions, each with five short English reviews and two reference summaries. "
    "All of it is model-written, about invented products: use it to try the API, and "
    "not to measure quality."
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
