"""Print a page that needs no network and no script."""

from collections.abc import Callable
from typing import Any

from sknlpsim.cli._terminal import show

Functions = dict[str, Callable[..., Any]]


def show_page(
    template: str,
    values: dict[str, Any],
    filters: Functions | None = None,
    tests: Functions | None = None,
) -> None:
    """Fill a template, in which users' text stays text."""
    from jinja2 import Environment, PackageLoader

    environment = Environment(
        loader=PackageLoader("sknlpsim.cli"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["count"] = _count
    environment.filters |= filters or {}
    environment.tests |= tests or {}
    show(environment.get_template(template).render(values))


def _count(number: int, one: str, many: str) -> str:
    return f"{number:,}\xa0{one if number == 1 else many}"
