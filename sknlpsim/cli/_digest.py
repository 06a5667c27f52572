"""Print stories as one page."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import date, timedelta
from statistics import median_low
from typing import Any
from unicodedata import bidirectional

from babel import Locale, localedata

from sknlpsim.cli._pages import show_page
from sknlpsim.cli._stories import Story

_CHART_DAYS = 14
# A day dates the page if so many more articles are about as late; fewer may be stray.
_WITNESSES, _ABOUT, _FAR = 4, timedelta(2), timedelta(30)
_WEB_ADDRESS = re.compile(r"https?://[^\s/?#]\S*", re.IGNORECASE)
_HOST = re.compile(r"//(?:[^/?#]*@)?(?:www\.)?([^/?#]*)")


def show_digest(stories: Iterable[Story]) -> None:
    """Print the page: first what gained articles, the most first, then the rest."""
    ranked = sorted(stories, key=lambda s: (s["status"] == "closed", -s["added"]))
    today = _date_reached(d["date"] for story in ranked for d in story["documents"])
    for story in ranked:
        story["originals"] = _with_reprints(story["documents"])
        story["chart"] = _chart(story, today)
    show_page(
        "digest.html",
        {
            "changed": [s for s in ranked if s["added"] and s["size"] > 1],
            "alone": [s for s in ranked if s["added"] and s["size"] == 1],
            "quiet": [s for s in ranked if not s["added"]],
            "n_added": sum(story["added"] for story in ranked),
            "n_by_status": Counter(story["status"] for story in ranked),
            "today": today,
        },
        filters={
            "day": _day,
            "language": _language,
            "host": _host,
            "direction": _direction,
        },
        tests={"web_address": lambda url: _WEB_ADDRESS.fullmatch(url or "")},
    )


def _date_reached(moments: Iterable[str | None]) -> str:
    """Find the latest day that several articles have about reached, if any is dated."""
    days = sorted((date.fromisoformat(m[:10]) for m in moments if m), reverse=True)
    if not days:
        return ""
    witnesses = days[min(_WITNESSES, len(days) // 2) :]
    gaps = [day - witness for day, witness in zip(days, witnesses, strict=False)]
    about = min(max(_ABOUT, 2 * median_low(gaps)), _FAR)  # More in a sparse feed.
    reached = (day for day, gap in zip(days, gaps, strict=False) if gap <= about)
    return str(next(reached, median_low(days)))


def _with_reprints(articles: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """List the originals, the latest first, each with its reprints."""
    originals: dict[int, dict[str, Any]] = {}
    for article in articles:
        if article["duplicate_of"] in originals:
            originals[article["duplicate_of"]]["reprints"].append(article)
        else:
            originals[article["article"]] = article | {"reprints": []}
    return sorted(originals.values(), key=lambda a: a["date"] or "", reverse=True)


def _chart(story: Story, today: str) -> list[tuple[str, int]]:
    """Count the articles of each of the story's last days."""
    counts = Counter(d["date"][:10] for d in story["documents"] if d["date"])
    if not counts:
        return []
    end = max((day for day in counts if day <= today), default=min(counts))
    last = max(date.fromisoformat(end), date.min + timedelta(_CHART_DAYS))
    days = (str(last - timedelta(back)) for back in reversed(range(_CHART_DAYS)))
    return [(day, counts[day]) for day in days]


def _day(moment: str) -> str:
    day = date.fromisoformat(moment[:10])
    return f"{day.day} {day:%b} {day.year}"


def _language(code: str) -> str:
    return Locale("en").languages.get(code, code)


def _direction(text: str, lang: str | None) -> str:
    """Go by the language, unless the letters show that it is written otherwise."""
    letters = Counter(map(bidirectional, text))
    n_leftward = letters["R"] + letters["AL"]
    is_known = n_leftward and lang and localedata.exists(lang)
    if is_known and Locale.parse(lang).text_direction == "rtl":
        return "rtl"
    return "rtl" if n_leftward > letters["L"] else "ltr"


def _host(url: str) -> str:
    return found[1] if (found := _HOST.search(url)) else url
