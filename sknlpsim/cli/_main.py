"""Parse the command line, run a command, and report trouble in one line."""

import argparse
import io
import logging
import os
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import current_thread, main_thread
from types import ModuleType
from typing import Any, NoReturn

from sknlpsim import __version__
from sknlpsim.cli import _cluster, _match, _segment, _split, _summarize, _themes
from sknlpsim.cli._encoder import settle_encoder
from sknlpsim.cli._input import add_shared_options
from sknlpsim.cli._terminal import report
from sknlpsim.exceptions import options_as_flags

_COMMANDS: dict[str, ModuleType] = {
    "cluster": _cluster,
    "match": _match,
    "segment": _segment,
    "split": _split,
    "summarize": _summarize,
    "themes": _themes,
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        report("error", f"{message}; see '{self.prog} --help'.")
        self.exit(2)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows, or a C locale, cannot otherwise take every script.
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        with warnings.catch_warnings(), _ending_cleanly(), options_as_flags(), _notes():
            warnings.simplefilter("default", UserWarning)
            warnings.showwarning = _show_warning
            settle_encoder(arguments)
            _COMMANDS[arguments.command].run(arguments)
            sys.stdout.flush()
    except BrokenPipeError:
        # The reader has gone; keep Python's last flush from complaining too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (ValueError, OSError, ImportError) as error:
        report("error", str(error))
        return 1
    except MemoryError:
        report("error", "out of memory; give fewer documents at once.")
        return 1
    except KeyboardInterrupt:
        report("error", "interrupted.")
        return 130
    return 0


@contextmanager
def _ending_cleanly() -> Iterator[None]:
    """Let a scheduler's SIGTERM unwind the run, so that it leaves no file behind."""
    if current_thread() is not main_thread():
        yield
        return
    usual = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, usual)


@contextmanager
def _notes() -> Iterator[None]:
    """Show what the library logs."""
    logger, handler = logging.getLogger("sknlpsim"), logging.Handler()
    handler.emit = lambda record: report("note", record.getMessage())  # type: ignore[method-assign]
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="sknlpsim", description="Group, cut and summarize texts.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, module in _COMMANDS.items():
        command = commands.add_parser(
            name, help=module.__doc__, description=module.__doc__
        )
        module.add_arguments(command)
        if hasattr(module, "FIELDS"):  # It reads documents.
            has_page = getattr(module, "HAS_PAGE", False)
            add_shared_options(command, module.FIELDS, has_page)
    return parser


def _show_warning(message: Warning | str, *location: Any, **more: Any) -> None:
    report("warning", str(message))
