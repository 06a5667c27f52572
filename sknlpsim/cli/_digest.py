"""Print stories as one page."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any

from babel import Locale

from sknlpsim.cli._pages import show_page
from sknlpsim.cli._stories import Story

_CHART_DAYS = 14
_WEB_ADDRESS = re.compile(r"https?://[^\s/?#]\S*", re.IGNORECASE)
_HOST = re.compile(r"//(?:[^/?#]*@)?(?:www\.)?([^/?#]*)")


def show_digest(stories: Iterable[Story]) -> None:
    """Print the page: first what gained articles, the most first, then the rest."""
    ranked = sorted(stories, key=lambda s: (s["status"] == "closed", -s["added"]))
    ends = [story["last_date"] for story in ranked if story["last_date"]]
    tomorrow = str(date.today() + timedelta(1))
    for story in ranked:
        story["originals"] = _with_reprints(story["documents"])
        story["chart"] = _chart(story)
    show_page(
        "digest.html",
        {
            "changed": [s for s in ranked if s["added"] and s["size"] > 1],
            "alone": [s for s in ranked if s["added"] and s["size"] == 1],
            "quiet": [s for s in ranked if not s["added"]],
            "n_added": sum(story["added"] for story in ranked),
            "n_by_status": Counter(story["status"] for story in ranked),
            # A mistyped year in the future does not date the page.
            "today": max((end for end in ends if end[:10] <= tomorrow), default=None),
        },
        filters={"day": _day, "language": _language, "host": _host},
        tests={"web_address": lambda url: _WEB_ADDRESS.fullmatch(url or "")},
    )


def _with_reprints(articles: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """List the originals, the latest first, each with its reprints."""
    originals: dict[int, dict[str, Any]] = {}
    for article in articles:
        if article["duplicate_of"] in originals:
            originals[article["duplicate_of"]]["reprints"].append(article)
        else:
            originals[article["article"]] = article | {"reprints": []}
    return sorted(originals.values(), key=lambda a: a["date"] or "", reverse=True)


def _chart(story: Story) -> list[tuple[str, int]]:
    """Count the articles of each of the story's last days."""
    counts = Counter(d["date"][:10] for d in story["documents"] if d["date"])
    if not counts:
        return []
    last = max(date.fromisoformat(max(counts)), date.min + timedelta(_CHART_DAYS))
    days = (str(last - timedelta(back)) for back in reversed(range(_CHART_DAYS)))
    return [(day, counts[day]) for day in days]


def _day(moment: str) -> str:
    day = date.fromisoformat(moment[:10])
    return f"{day.day} {day:%b} {day.year}"


def _language(code: str) -> str:
    return Locale("en").languages.get(code, code)


def _host(url: str) -> str:
    return found[1] if (found := _HOST.search(url)) else url
