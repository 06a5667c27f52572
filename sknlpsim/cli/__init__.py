"""The ``sknlpsim`` command."""

from sknlpsim.cli._main import main

__all__ = ["main"]
