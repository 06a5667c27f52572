"""Run a command, and report trouble in one line."""

import io
import logging
import os
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from threading import current_thread, main_thread
from typing import Any

from sknlpsim.cli._arguments import parser
from sknlpsim.cli._terminal import report
from sknlpsim.exceptions import options_as_flags


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    arguments = parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows, or a C locale, cannot otherwise take every script.
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        # Only now, since scikit-learn takes a second to import.
        command = import_module(f"sknlpsim.cli._{arguments.command}")
        from sknlpsim.cli._input import settle_encoder

        with warnings.catch_warnings(), _ending_cleanly(), options_as_flags(), _notes():
            warnings.simplefilter("default", UserWarning)
            warnings.showwarning = _show_warning
            settle_encoder(arguments)
            command.run(arguments)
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


def _show_warning(message: Warning | str, *location: Any, **more: Any) -> None:
    report("warning", str(message))
