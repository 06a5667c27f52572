"""HTMLTextExtractor."""

from collections import defaultdict
from functools import partial
from operator import call
from typing import Any

import numpy as np
from sklearn.base import TransformerMixin

from sknlpsim._core.arrays import Array
from sknlpsim._core.checks import check_option
from sknlpsim._core.estimator import ignores_global_output
from sknlpsim._core.messages import warn
from sknlpsim._core.parallel import map_items, workers
from sknlpsim._stored import VersionedEstimator
from sknlpsim.text._documents import name_of
from sknlpsim.text._pages import read_page
from sknlpsim.text._reading import TextInputMixin, TextsToTextsMixin, as_documents


# A vectorizer would read a DataFrame as one document: the name of its column.
@ignores_global_output(lambda extractor: True)
class HTMLTextExtractor(
    TextsToTextsMixin, TextInputMixin, TransformerMixin, VersionedEstimator
):
    """Reduce web pages to their main text, and pass plain text through unchanged.

    A document is HTML if it opens with a tag, so text that merely holds ``a < b`` or
    mentions ``<p>`` is safe. The transformer learns nothing in :meth:`fit`.

    Parameters
    ----------
    include_comments : bool, default=False
        Whether readers' comments follow the main text.
    n_jobs : int, default=None
        Number of processes, as in joblib.
    verbose : int, default=0
        Whether to show a progress bar.

    See Also
    --------
    html_to_text : The same for one string that is known to be HTML.

    Examples
    --------
    >>> from sknlpsim.text import HTMLTextExtractor
    >>> pages = ["<p>The <em>screen</em> is sharp.</p>", "Use <p> if a < b."]
    >>> HTMLTextExtractor().fit_transform(pages).tolist()
    ['The screen is sharp.', 'Use <p> if a < b.']
    """

    def __init__(
        self,
        *,
        include_comments: bool = False,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.include_comments = include_comments
        self.n_jobs = n_jobs
        self.verbose = verbose

    def _check_parameters(self) -> None:
        check_option(self.include_comments, "include_comments", [False, True])

    def transform(self, X: Any) -> Array:
        """Extract the text of each page, and warn of pages that have none.

        Parameters
        ----------
        X : iterable of shape (n_documents,)
            Pages or plain texts.

        Returns
        -------
        texts : ndarray of str of shape (n_documents,)
            Plain texts.
        """
        documents = as_documents(X)
        texts = np.array([document.text for document in documents], dtype=object)
        pages = {
            row: partial(read_page, doc.text, self.include_comments, name_of(doc))
            for row, doc in enumerate(documents)
            if doc.format == "html"
        }
        extracted = map_items(call, [*pages.values()], **workers(self, "Pages"))
        rows_by_problem = defaultdict(list)
        for row, page in zip(pages, extracted, strict=True):
            texts[row] = page.text
            if page.problem:
                rows_by_problem[page.problem].append(name_of(documents[row]))
        for problem, rows in rows_by_problem.items():
            warn(problem.format(", ".join(rows)))
        return texts
