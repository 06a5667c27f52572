"""Run a command, and report trouble in one line."""

import atexit
import gc
import io
import logging
import os
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib import import_module
from threading import current_thread, main_thread

from sknlpsim.cli._arguments import parser, settle
from sknlpsim.cli._terminal import report
from sknlpsim.exceptions import options_as_flags


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    arguments = parser().parse_args(argv)
    if argv is None:
        # The process is ours. Seeking garbage among modules took a sixth of a run.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows, or a C locale, cannot otherwise take every script.
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        settle(arguments)
        # Only now, since scikit-learn takes a second to import.
        command = import_module(f"sknlpsim.cli._{arguments.command}")
        with _as_a_command():
            command.run(arguments)
            sys.stdout.flush()
        return 0
    except BrokenPipeError:
        # The reader has gone; keep Python's last flush from complaining too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ValueError, OSError, ImportError) as error:
        report("error", str(error))
    except MemoryError:
        report("error", "out of memory; give fewer documents at once.")
    except KeyboardInterrupt:
        report("error", "interrupted.")
        return 130
    return 1


@contextmanager
def _as_a_command() -> Iterator[None]:
    """Show what the library warns of or logs in a line each, with options as flags."""
    with warnings.catch_warnings(), options_as_flags(), ExitStack() as undo:
        warnings.simplefilter("default", UserWarning)
        warnings.showwarning = lambda message, *_, **__: report("warning", str(message))
        logger, handler = logging.getLogger("sknlpsim"), logging.Handler()
        handler.emit = lambda record: report("note", record.getMessage())  # type: ignore[method-assign]
        logger.setLevel(logging.INFO)
        logger.addHandler(handler)
        undo.callback(logger.removeHandler, handler)
        if current_thread() is main_thread():
            # A scheduler's SIGTERM unwinds the run, so that it leaves no file behind.
            usual = signal.signal(signal.SIGTERM, lambda n, _: sys.exit(128 + n))
            undo.callback(signal.signal, signal.SIGTERM, usual)
        yield
