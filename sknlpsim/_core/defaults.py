"""Let nested names reach a part that is left at None."""

from typing import Any, Self


class DefaultPartsMixin:
    """Give `get_params` and `set_params` the parts for which None stands.

    Put it before the estimator's other bases.
    """

    def _default_parts(self) -> dict[str, Any]:
        """Make the default estimator of each such parameter."""
        raise NotImplementedError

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

        Parameters
        ----------
        **params : dict
            As :meth:`get_params` names them.

        Returns
        -------
        self : object
            This estimator.
        """
        owners = {key.partition("__")[0] for key in params if "__" in key}
        for name, part in self._default_parts().items() if owners else ():
            if name in owners and params.get(name, getattr(self, name)) is None:
                params[name] = part
        return super().set_params(**params)  # type: ignore[misc]
