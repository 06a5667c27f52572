"""scikit-learn estimators for text similarity."""

__version__ = "0.1.0"
