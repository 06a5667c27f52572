"""The main text of a web page, without its menus, adverts and footers."""

import re
import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.utils import Tags

from sknlpsim._estimator import FitTransformMixin, ignores_global_output
from sknlpsim._parallel import map_items
from sknlpsim._parameters import check_not_empty, check_option
from sknlpsim._storage import VersionedEstimator
from sknlpsim._typing import Array
from sknlpsim._warnings import warn
from sknlpsim.text._documents import TextInputMixin, as_documents

# Markup opens with a doctype, a comment or a known element, unlike "<3".
_OPENING_TAG = re.compile(
    r"[\s\ufeff]*<(?:!doctype\s|!--|\?xml\s|(?:html|head|body|meta|link|title|script"
    r"|style|main|article|section|header|nav|div|span|p|h[1-6]|[uod]l|li|table"
    r"|blockquote|figure|center|font|pre|a|b|i|em|strong|img|br)(?:\s[^<>]*)?/?>)",
    re.IGNORECASE,
)
_PAGE_TAG = re.compile(r"<(?:html|body)[\s>]", re.IGNORECASE)
# The parser stops reading at a lone surrogate.
_UNPARSABLE = re.compile(r"[\x00\ud800-\udfff\ufeff]")
_LIST_MARKER = re.compile(r"^ *- ", re.MULTILINE)


def is_html(text: str) -> bool:
    """Whether a text opens with a tag, which plain text does not."""
    return _OPENING_TAG.match(text) is not None


def html_to_text(html: str, *, include_comments: bool = False) -> str:
    """Extract the main text of a page or a fragment of HTML, however broken.

    Parameters
    ----------
    html : str
        The markup. It is read as HTML whatever it looks like.
    include_comments : bool, default=False
        Whether readers' comments follow the main text.

    Returns
    -------
    text : str
        The paragraphs, with a blank line between them; empty if there is no text.

    Examples
    --------
    >>> from sknlpsim.text import html_to_text
    >>> html_to_text("<p>Fish &amp; <b>chips</b>.<script>track()</script>")
    'Fish & chips.'
    """
    with warnings.catch_warnings():
        # Its downloader, which we never use, warns of missing proxy support.
        warnings.filterwarnings("ignore", module="urllib3")
        from trafilatura import extract, settings

    html = _UNPARSABLE.sub("", html)
    if not _PAGE_TAG.search(html):
        html = f"<html><body>{html}"  # trafilatura rejects a bare fragment.
    options = settings.Extractor(comments=include_comments)
    # Below this size it distrusts its result, and falls back on a dump that breaks
    # lines at every tag. A small page is right to give little.
    options.min_extracted_size = min(options.min_extracted_size, len(html) // 100)
    text = extract(html, options=options) or ""
    return "\n\n".join(filter(str.strip, _LIST_MARKER.sub("", text).split("\n")))


# A vectorizer would read a DataFrame as one document: the name of its column.
@ignores_global_output(lambda extractor: True)
class HTMLTextExtractor(
    TextInputMixin, FitTransformMixin, TransformerMixin, VersionedEstimator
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

    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the parameters and the input.

        Parameters
        ----------
        X : iterable of shape (n_documents,)
            Pages or plain texts.
        y : None
            Ignored.

        Returns
        -------
        self : HTMLTextExtractor
            The transformer.
        """
        check_option(self.include_comments, "include_comments", [False, True])
        check_not_empty(as_documents(X))
        return self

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
        texts = np.array([document.text for document in as_documents(X)], dtype=object)
        pages = [row for row, text in enumerate(texts) if is_html(text)]
        extracted = map_items(
            _page_text,
            texts[pages].tolist(),
            self.include_comments,
            n_jobs=self.n_jobs,
            verbose=self.verbose,
            description="Pages",
        )
        texts[pages] = np.fromiter(extracted, dtype=object)
        if empty := [f"X[{row}]" for row in pages if not texts[row]]:
            warn(
                f"Found no text in the HTML of {', '.join(empty)}. If scripts build "
                "the page, save it from a browser."
            )
        return texts

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Name the one output column.

        Parameters
        ----------
        input_features : None
            Ignored.

        Returns
        -------
        names : ndarray of str of shape (1,)
            ``["text"]``, the column that every text estimator reads.
        """
        return np.array(["text"], dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


def _page_text(html: str, include_comments: bool) -> str:
    return html_to_text(html, include_comments=include_comments)
