"""Write users' text so that it cannot act on their terminal."""

import json
import re
from typing import Any

# Control characters, overrides of the writing direction, and lone surrogates.
_UNSAFE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)


def printable(text: str) -> str:
    """Spell out each unsafe character as JSON would; keep tabs and line ends."""
    text = text.replace("\r\n", "\n")
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def one_line(text: str) -> str:
    """Fold all white space, line ends included, into single spaces."""
    return " ".join(text.split())


def show(text: str = "") -> None:
    """Print text safely."""
    print(printable(text))


def show_json(value: Any) -> None:
    """Print JSON that is safe to show and still parses to `value`."""
    show(json.dumps(value, ensure_ascii=False, indent=2))
