"""Tell the line ends that a writer typed from those that only wrap a line."""

import re

_LINE = re.compile(r"([^\r\n]*)(\r\n?|\n|$)")
_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)])\s")
_ENDS = re.compile(r"[.!?…。！？][\"'”’)\]*]*\s*$")
_FULL_STOP = re.compile(r"[.!?…](?!\d)")
_LEADS_ON = re.compile(
    r"(?:,|\b(?:an?|and|as|but|for|is|not|of|or|that|the|to|very|with))\s*$"
)
_MIN_WIDTH, _USUAL_WIDTH, _MAX_WIDTH = 30, 55, 135
# That show wrapping, given none, one or both of full stops and a usual width.
_FULL_LINES = float("inf"), 2, 1
_WRAPPED_SHARE = 0.7


def unwrapped(text: str) -> str:
    """Turn each line end that only wraps into spaces, so that offsets stay."""
    if "\n" not in text and "\r" not in text:
        return text
    lines, ends = zip(*_LINE.findall(text), strict=True)
    pairs = [*zip(lines, (*lines[1:], ""), strict=True)]
    wraps = [a or b for a, b in zip(_full(pairs), _unfinished(pairs), strict=True)]
    return "".join(
        # The sentence splitter itself joins a word that a hyphen breaks.
        line + (" " * len(end) if is_soft and not _is_broken(line, after) else end)
        for (line, after), end, is_soft in zip(pairs, ends, wraps, strict=True)
    )


def _is_broken(line: str, after: str) -> bool:
    return line[-1:] == "-" and line[-2:-1].isalpha() and after.lstrip()[:1].islower()


def _full(pairs: list[tuple[str, str]]) -> list[bool]:
    """Find the lines that had no room for the next word, if the text is wrapped."""
    # A long address overruns any width.
    width = max(
        (len(line.rstrip()) for line, _ in pairs if " " in line.strip()), default=0
    )
    is_full = [
        bool(line.strip() and after.strip())
        and len(line.rstrip()) + 1 + len(after.split()[0]) > width
        for line, after in pairs
    ]
    open_ends = [
        full
        for (line, after), full in zip(pairs, is_full, strict=True)
        if _may_go_on(line, after)
    ]
    # The longest line of a list is full too, so a few need more evidence.
    has_sentences = any(_FULL_STOP.search(line) for line, _ in pairs)
    n_needed = _FULL_LINES[has_sentences + (width >= _USUAL_WIDTH)]
    n_needed = max(n_needed, _WRAPPED_SHARE * len(open_ends))
    is_wrapped = _MIN_WIDTH <= width <= _MAX_WIDTH and sum(open_ends) >= n_needed
    return [full and is_wrapped for full in is_full]


def _unfinished(pairs: list[tuple[str, str]]) -> list[bool]:
    """Find the lines whose sentence goes on in lower case."""
    goes_on, start = [False] * len(pairs), 0
    for index, (line, after) in enumerate(pairs):
        if _may_go_on(line, after) and after.lstrip()[0].islower():
            goes_on[index] = bool(_LEADS_ON.search(line[-20:]))
            continue
        # A list in lower case neither opens with a capital nor comes to a full stop.
        opens = pairs[start][0].lstrip()[:1].isupper()
        stops = (i for i in range(index, start, -1) if _FULL_STOP.search(pairs[i][0]))
        if opens and (last := next(stops, None)):
            goes_on[start:last] = [True] * (last - start)
        start = index + 1
    return goes_on


def _may_go_on(line: str, after: str) -> bool:
    is_closed = _ENDS.search(line[-20:]) or line.rstrip().endswith(":")
    return bool(line.strip() and after.strip()) and not (
        is_closed or _ITEM.match(after)
    )
