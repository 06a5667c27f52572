"""Know an article again: by its id, else its address, else its content."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import chain
from typing import Any
from unicodedata import normalize

import numpy as np

from sknlpsim._core.arrays import Array
from sknlpsim._core.checks import is_missing
from sknlpsim._core.messages import for_caller, warn
from sknlpsim.news.store._schema import (
    Database,
    Record,
    as_moments,
    iso_dates,
    storable,
)
from sknlpsim.text._documents import Document, name_of, title_of
from sknlpsim.text._tokens import stop_words, tokenize

REMOVED = -1
URL_COLUMNS, OUTLET_COLUMNS = ("url", "link"), ("outlet", "publisher")
_WEB = re.compile(r"https?://(?:www\.)?([^/?#]*)(.*)", re.IGNORECASE)
_TRACKING = re.compile(r"(?<=[?&])(?:utm_\w+|fbclid|gclid)=[^&#]*&?")
_LEAD_CHARACTERS = 300
# The same words so much later, such as "Markets are closed", are news again.
_MAX_REPEAT_GAP = np.timedelta64(30, "D")
_MIN_STRANGERS = 3


@dataclass
class Arrivals:
    """What became of the documents of one call."""

    numbers: list[int] = field(default_factory=list)  # The article of each document.
    new: dict[int, int] = field(default_factory=dict)  # By article, its document.
    # The articles with a new version, and those of them that are now on other news.
    outdated: set[int] = field(default_factory=set)
    strangers: set[int] = field(default_factory=set)


def cell_of(document: Document, *names: str) -> Any:
    """The first of some columns that a document has filled, in any letter case."""
    cells = {name.casefold(): cell for name, cell in document.columns.items()}
    own = (cells.get(name.casefold()) for name in names)
    return next((cell for cell in own if not is_missing(cell)), None)


def digest_of(data: bytes) -> str:
    """Name some bytes."""
    return blake2b(data, digest_size=16).hexdigest()


def fingerprint_of(*parts: str) -> str:
    """Hash texts, whatever their white space and however their accents are stored."""
    plain = [" ".join(normalize("NFC", part).split()) for part in parts]
    return digest_of(json.dumps(plain).encode())


def address_of(url: str | None) -> str | None:
    """Reduce a web address to what tells its page; a home page tells none."""
    if not (found := _WEB.fullmatch(url or "")):
        return url
    page = re.sub(r"/?[?&]*(?=#|$)", "", _TRACKING.sub("", found[2]), count=1)
    return found[1].lower() + page if page else None


def marks_of(article: Any, versions: list[str]) -> list[str]:
    """Give what a removed article is known by, without its words."""
    marks = [[_origin(article) or "", article["id"]], ["", article["address"]]]
    return [fingerprint_of(*mark) for mark in marks if mark[1]] + versions


def register(
    database: Database, documents: Sequence[Document], dates: Array
) -> Arrivals:
    """Enter the articles that are new or changed; only a lasting state replaces any."""
    arrivals, next_number = Arrivals(), database.setting("n_numbered", 0)
    n_changed = 0
    for place, date in enumerate(iso_dates(dates)):
        row = _as_row(document := documents[place], date)
        versions = [row["fingerprint"], _fingerprint_of_format_3(document)]
        if stored := _find(database, row, versions):
            number = stored["article"]
        elif _is_removed(database, row):
            number = REMOVED
        else:
            number, next_number = next_number, next_number + 1
        arrivals.numbers.append(number)
        query = "SELECT 1 FROM versions WHERE fingerprint IN (?, ?) AND article = ?"
        if number == REMOVED or (stored and database.rows(query, *versions, number)):
            continue
        database.put("versions", fingerprint=versions[0], article=number)
        if stored and date and (stored["date"] or "") > date:
            continue  # An earlier version has come late.
        if stored:
            n_changed += 1
            arrivals.outdated |= {number} - arrivals.new.keys()
            if not _is_same_news(database, stored, document):
                arrivals.strangers.add(number)
            database.rows("DELETE FROM texts WHERE article = ?", number)
        database.put("articles", article=number, title=document.headline, **row)
        arrivals.new[number] = place
    database.put_settings(n_numbered=next_number)
    _report(arrivals, n_changed, documents)
    return arrivals


def _as_row(document: Document, date: str | None) -> Record:
    url, outlet = (
        storable(str(cell_of(document, *names) or "").strip()) or None
        for names in (URL_COLUMNS, OUTLET_COLUMNS)
    )
    own = storable(document.id and document.id.strip())
    return {
        "id": own,
        "address": address_of(url or (own if _WEB.fullmatch(own or "") else None)),
        "fingerprint": fingerprint_of(title_of(document), document.main_text),
        "source": document.id or document.source or url or name_of(document),
        "url": url,
        "outlet": outlet,
        "date": date,
    }


def _fingerprint_of_format_3(document: Document) -> str:
    known = [document.id or document.source or "", document.title or "", document.text]
    return digest_of(json.dumps(known, default=str).encode())


def _origin(article: Any) -> str | None:
    """Two outlets may number their articles alike."""
    found = _WEB.fullmatch(article["url"] or "")
    return found[1].lower() if found else None


def _find(database: Database, row: Record, versions: list[str]) -> Any:
    def rows(condition: str, *values: Any) -> list[Any]:
        query = f"SELECT * FROM articles WHERE {condition} ORDER BY article DESC"
        return database.rows(query, *values)

    def agrees(stored: Any) -> bool:
        """Whether nothing that both have tells them apart."""
        own = {key: (row[key], stored[key]) for key in ("id", "address", "outlet")}
        if all(own["id"]):  # The same id is enough, but for that of another outlet.
            origins = _origin(row), _origin(stored)
            own["address"] = origins
            own["outlet"] = (None, None) if all(origins) else own["outlet"]
        elif all(own["address"]):
            del own["outlet"]
        return all(a == b for a, b in own.values() if a and b)

    # Many articles may share a page or a notice; their ids tell them apart at once.
    may_agree = "coalesce(id = ?, TRUE)"
    named = rows("id = ?", row["id"])
    named += rows(f"address = ? AND {may_agree}", row["address"], row["id"])
    if not database.lasts:
        named = [stored for stored in named if stored["fingerprint"] == versions[0]]
    if (found := next(filter(agrees, named), None)) or not database.lasts:
        return found
    date = as_moments([row["date"]])[0]
    by_content = "article IN (SELECT article FROM versions WHERE fingerprint = ?)"
    repeats = (
        stored
        for stored in rows(f"{by_content} AND {may_agree}", versions[0], row["id"])
        if not abs(as_moments([stored["date"]])[0] - date) > _MAX_REPEAT_GAP
    )
    return next(chain(filter(agrees, repeats), rows(by_content, versions[1])), None)


def _is_removed(database: Database, row: Record) -> bool:
    query = "SELECT 1 FROM removed WHERE fingerprint = ?"
    marks = marks_of(row, [row["fingerprint"]])
    return any(database.rows(query, mark) for mark in marks)


def _is_same_news(database: Database, stored: Any, document: Document) -> bool:
    """Whether a new version has a telling word of the old one's title, or its lead."""
    query = "SELECT substr(text, 1, ?) FROM texts WHERE article = ?"
    lead = "".join(database.column(query, _LEAD_CHARACTERS, stored["article"]))
    new = f"{title_of(document)} {document.main_text[:_LEAD_CHARACTERS]}"
    ours, title, old = (
        {*tokenize(text or "")} - stop_words(document.lang)
        for text in (new, stored["title"], lead)
    )
    return not title or bool(ours & title) or 2 * len(ours & old) > len(old)


def _report(arrivals: Arrivals, n_changed: int, documents: Sequence[Document]) -> None:
    if n_removed := arrivals.numbers.count(REMOVED):
        first = name_of(documents[arrivals.numbers.index(REMOVED)])
        warn(f"left out {n_removed:,} that had been removed, the first at {first}.")
    if not arrivals.strangers:
        return
    first = name_of(documents[min(map(arrivals.new.__getitem__, arrivals.strangers))])
    if _MIN_STRANGERS <= len(arrivals.strangers) > n_changed / 2:
        remedy = for_caller("Drop that column", "Pass --id-column '', or drop the url")
        raise ValueError(
            f"{len(arrivals.strangers):,} articles, the first at {first}, have the id "
            "or address of an earlier one on other news, as row numbers would. They "
            f"would replace those. {remedy}."
        )
    warn(f"{first} replaces an article with its id or address, though on other news.")
