"""A scorer that scikit-learn hands `sample_weight`, with routing or without."""

from collections.abc import Callable
from typing import Any, Self

from sklearn.utils.metadata_routing import MetadataRequest


class Scorer:
    """Wrap ``function(estimator, X, y, sample_weight)``."""

    def __init__(self, function: Callable[..., float], description: str) -> None:
        self._function, self._description = function, description
        self._weights_alias: bool | str | None = True

    def __call__(
        self, estimator: Any, X: Any, y: Any = None, *, sample_weight: Any = None
    ) -> float:
        return self._function(estimator, X, y, sample_weight)

    def __repr__(self) -> str:
        return self._description

    def set_score_request(self, *, sample_weight: bool | str | None) -> Self:
        """Take routed weights under another name, or with False not at all."""
        self._weights_alias = sample_weight
        return self

    def get_metadata_routing(self) -> MetadataRequest:
        """Ask for the weights."""
        request = MetadataRequest(owner=self._description)
        request.score.add_request(param="sample_weight", alias=self._weights_alias)
        return request

    def _accept_sample_weight(self) -> bool:
        # Without routing, a search with several scores asks each of them this.
        return True
