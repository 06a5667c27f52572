"""A logistic regression that every supported scikit-learn takes without a warning."""

from typing import Any

from sklearn.linear_model import LogisticRegression


def logistic_regression(C: float, **options: Any) -> LogisticRegression:
    """scikit-learn 1.10 replaces C by alpha, its inverse."""
    model = LogisticRegression(max_iter=1000, **options)
    penalty = {"alpha": 1 / C} if "alpha" in model.get_params() else {"C": C}
    return model.set_params(**penalty)
