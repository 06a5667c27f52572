"""Let nested names reach a part that is left at None."""

from typing import Any, Self

from sklearn.base import clone


class DefaultPartsMixin:
    """Give `get_params` and `set_params` the parts for which None stands.

    Put it before the estimator's other bases.
    """

    def _default_parts(self) -> dict[str, Any]:
        """Make the default estimator of each parameter that has one."""
        return {}

    def _part(self, name: str) -> Any:
        """Give a parameter's estimator, or else a new default one."""
        part = getattr(self, name)
        return self._default_parts()[name] if part is None else part

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Get the parameters.

        Parameters
        ----------
        deep : bool, default=True
            Whether to add those of nested estimators, the default ones too.

        Returns
        -------
        params : dict of str to object
            By name; a nested one is written ``part__parameter``.
        """
        params = super().get_params(deep)  # type: ignore[misc]
        for name, part in self._default_parts().items() if deep else ():
            if params[name] is None:
                params |= {f"{name}__{k}": v for k, v in part.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Set parameters. A nested name puts the default part in place of None.

        That part is made from the other parameters as this call leaves them. From then
        on it is like one that you passed.

        Parameters
        ----------
        **params : dict
            As :meth:`get_params` names them.

        Returns
        -------
        self : object
            This estimator.
        """
        owners = {key: key.partition("__")[0] for key in params if "__" in key}
        values = self.get_params(deep=False) | params
        unset = {name for name in owners.values() if values.get(name, 0) is None}
        later = {key: params.pop(key) for key in owners if owners[key] in unset}
        # The others come first, since a default part may be made from them.
        super().set_params(**params)  # type: ignore[misc]
        defaults = self._default_parts() if later else {}
        for key in later:
            if (name := owners[key]) not in defaults:
                raise ValueError(
                    f"Invalid parameter {key!r} for {type(self).__name__}: {name}=None "
                    f"stands for no fixed estimator. Pass one as {name} first."
                )
        parts = {name: clone(defaults[name]) for name in unset}
        return super().set_params(**parts, **later)  # type: ignore[misc]
