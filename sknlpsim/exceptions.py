"""The classes of warnings, and how messages name a parameter."""

from contextlib import AbstractContextManager

from sknlpsim._core.messages import AS_FLAGS, holding

__all__ = ["LongTextWarning", "NoLexiconWarning", "NoNamesWarning", "options_as_flags"]


class LongTextWarning(UserWarning):
    """An encoder's model reads only the beginning of some texts."""


class NoLexiconWarning(UserWarning):
    """Some sentences are in a language whose sides cannot be judged."""


class NoNamesWarning(UserWarning):
    """A vectorizer found no names, so its matrix has no columns."""


def options_as_flags() -> AbstractContextManager[None]:
    """Have this thread's messages name parameters as a command line does.

    Examples
    --------
    >>> from sknlpsim import TopicSegmenter
    >>> from sknlpsim.exceptions import options_as_flags
    >>> with options_as_flags():
    ...     TopicSegmenter(n_segments=0).fit(["A text."])
    Traceback (most recent call last):
    ValueError: --n-segments must be an integer >= 1 or None; got 0.
    """
    return holding(AS_FLAGS, True)
