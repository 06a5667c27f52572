"""scikit-learn estimators for text similarity."""

from importlib.util import find_spec as _find_spec

from lazy_loader import attach_stub as _attach_stub

__version__ = "0.4.0"

__getattr__, __dir__, _names = _attach_stub(__name__, __file__)
# Without the subpackages, whose names would hide the caller's own `io` or `text`.
__all__ = [name for name in _names if not _find_spec(f"{__name__}.{name}")]
