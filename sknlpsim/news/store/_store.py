"""StoryStore."""

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from copy import copy
from numbers import Integral
from pathlib import Path
from typing import Any, Self

import numpy as np

from sknlpsim._core.arrays import IntArray
from sknlpsim._core.checks import check_option, is_collection, unexpected
from sknlpsim._core.messages import for_caller, option
from sknlpsim.news.store._adding import add_documents, check_encoder, dated, relabel
from sknlpsim.news.store._file import opened
from sknlpsim.news.store._identity import (
    OUTLET_COLUMNS,
    URL_COLUMNS,
    address_of,
    register,
)
from sknlpsim.news.store._removing import remove_articles
from sknlpsim.news.store._schema import Database, Record
from sknlpsim.news.store._tables import (
    PARAMETERS,
    damage_reported,
    load,
    new_model,
    parameters_of,
    save,
)
from sknlpsim.news.stories._clusterer import StoryClusterer
from sknlpsim.news.stories._corrections import read_labels
from sknlpsim.text._dates import read_dates
from sknlpsim.text._documents import Document
from sknlpsim.text._reading import as_titled_documents

_FOR_GOOD = "encoder", "embedding_column"
_FOR_NOW = "n_clusters", "n_jobs", "verbose"
_ARTICLE_COLUMNS = (
    "article story source url outlet title lang date strength duplicate_of"
)


class StoryStore:
    """Keep a feed's stories in a file, from one run to the next.

    It is the file of ``sknlpsim cluster --state``: a SQLite database that holds only
    data. Each call is one transaction, and so is a whole ``with`` block. If that fails
    or is killed, the file stays as it was. From its first change to its end, any other
    program that opens the file waits.

    An article is known by its ``id``, else its ``url``, else its title and text. If it
    comes again it counts once, and if it has changed, it replaces the old version. The
    methods take an article as its number, or as its id, address or source.

    Parameters
    ----------
    path : str, path or None
        The file, which the first change creates. None keeps nothing, and serves only
        inside a ``with`` block; there a changed article is another one.
    **parameters : dict
        Those of :class:`StoryClusterer`, but for `vectorizer` and `memory`. One that
        is left out keeps its last value, except `n_clusters`, `n_jobs` and `verbose`.
        `encoder` is a model's name or folder, and is downloaded only if you give it.
        In its place, `embedding_column` names a column of vectors. A store keeps the
        one of these with which it began.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from sknlpsim.datasets import load_news
    >>> from sknlpsim.news import StoryStore
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     store = StoryStore(pathlib.Path(folder, "stories.db"))
    ...     _ = store.add(load_news().data[:4])
    ...     _ = store.add(load_news().data[2:6])
    ...     [(story["size"], story["added"]) for story in store.stories()]
    [(6, 2)]
    """

    def __init__(self, path: str | os.PathLike[str] | None, **parameters: Any) -> None:
        for name in parameters:
            check_option(name, "A parameter", [*PARAMETERS, _FOR_GOOD[1], *_FOR_NOW])
        for name in _FOR_GOOD:
            given = parameters.pop(name, None)
            if not isinstance(given, str | os.PathLike | None):
                raise unexpected(name, given, "a name, since a store holds only data")
            parameters |= {name: os.fspath(given)} if given else {}
        if parameters.keys() >= {*_FOR_GOOD}:
            both = " or ".join(map(option, _FOR_GOOD))
            raise ValueError(f"Pass {both}, but not both.")
        self.path, self.parameters = None if path is None else Path(path), parameters
        self._block: ExitStack | None = None
        self._database: Database | None = None
        self._model: StoryClusterer | None = None
        self._may_change = False

    def __enter__(self) -> Self:
        if self._block:
            raise ValueError("This store is already in a with block.")
        self._block = ExitStack()
        return self

    def __exit__(self, *error: Any) -> None:
        block = self._block
        self._block = self._database = self._model = None
        if block:
            block.__exit__(*error)

    def add(self, X: Any, *, labels: Any = None) -> IntArray:
        """Put articles into stories. If all came before, nothing changes.

        Parameters
        ----------
        X : documents of shape (n_documents,)
            As for :meth:`StoryClusterer.fit`, with ``id``, ``url`` and ``outlet`` where
            they are known. With a window, over 30,000 are taken in batches, by date.
        labels : array-like of shape (n_documents,), default=None
            As for :meth:`StoryClusterer.fit`. They also move articles that came before.

        Returns
        -------
        articles : ndarray of shape (n_documents,)
            The number of each, or -1 for one that was removed, and stays out.
        """
        with self._changing() as (database, model):
            documents = _as_documents(X, parameters_of(model)["embedding_column"])
            given = read_labels(labels, len(documents))
            numbers = database.article_numbers()
            first_article = database.setting("n_numbered", 0)
            dates, day_first = read_dates(
                [*map(dated, documents)], day_first=database.setting("day_first")
            )
            arrivals = register(database, documents, dates)
            if is_run := bool(arrivals.new or not documents):
                run = {"first_article": first_article, "first_story": model.n_clusters_}
                database.put_settings(run=run, day_first=day_first)
                database.rows("UPDATE stories SET merged = '[]' WHERE merged != '[]'")
            if arrivals.new:
                self._check_encoder(database, model)
                add_documents(
                    database, model, numbers, arrivals, documents, dates, given
                )
            if relabel(database, model, arrivals, given) or is_run:
                save(database, model)
            return np.array(arrivals.numbers, int)

    def merge(self, story: int, other: int) -> None:
        """Make two stories one, as :meth:`StoryClusterer.merge` does.

        Parameters
        ----------
        story, other : int
            Their numbers.
        """
        with self._changing() as (database, model):
            save(database, model.merge(story, other))

    def move(self, article: Any, story: int | None = None) -> None:
        """Put an article into another story, as :meth:`StoryClusterer.move` does.

        Parameters
        ----------
        article : int, str or list of these
            One article, or several that go together.
        story : int, default=None
            The story's number. None begins a new one.
        """
        with self._changing() as (database, model):
            save(database, model.move(self._indices(database, article), story))

    def remove(self, article: Any) -> None:
        """Erase an article with its text, and keep it out if it comes again.

        Its words are in the fitted statistics too, so those are learned again from the
        rest of the window. Its reprints are articles of their own, and stay.

        Parameters
        ----------
        article : int, str or list of these
            One article, or several.
        """
        with self._changing() as (database, model):
            indices = self._indices(database, article)
            self._check_encoder(database, model)
            remove_articles(database, model, indices)
            save(database, model)

    def explain(self, article: int | str, other: int | str) -> dict[str, float]:
        """Tell what two articles share, as :meth:`StoryClusterer.explain` does.

        Parameters
        ----------
        article, other : int or str
            Two articles that are still within the window.

        Returns
        -------
        shares : dict of str to float
            By name, word or number, the largest first.
        """
        with self._reading() as database:
            indices = self._indices(database, [article, other])
            return self._loaded(database).explain(*indices)

    def stories(self) -> list[Record]:
        """List the stories, open or closed, that are not part of another.

        Returns
        -------
        stories : list of dict
            The largest first, with the columns of :meth:`StoryClusterer.get_story_info`
            and dates as text. ``status``, ``added`` and ``merged``, the stories that it
            absorbed, tell of the latest run. ``central`` is the source of its central
            article, and ``lang`` the language of that one and of the headline.
        """
        with self._reading() as database:
            rows = database.rows(
                "SELECT stories.*, source, lang FROM stories LEFT JOIN articles "
                "ON article = central WHERE size ORDER BY size DESC, stories.story"
            )
        stories = [*map(dict, rows)]
        for story in stories:
            story |= {n: json.loads(story[n]) for n in ("merged", "names", "languages")}
            story["central"] = story.pop("source")
        return stories

    def articles(self, story: int | None = None) -> list[Record]:
        """List articles as they came.

        Parameters
        ----------
        story : int, default=None
            The story whose articles to list. None lists all.

        Returns
        -------
        articles : list of dict
            Each has ``article``, its number; today's ``story``; ``source``, its id or
            else its file and line; ``url``, ``outlet``, ``title``, ``lang``, ``date``
            and ``strength``. For a copy, ``duplicate_of`` is the number of its
            original, and ``original`` that one's source.
        """
        columns = ", ".join(f"own.{name}" for name in _ARTICLE_COLUMNS.split())
        query = (
            f"SELECT {columns}, first.source AS original FROM articles AS own "
            "LEFT JOIN articles AS first ON first.article = own.duplicate_of "
        )
        with self._reading() as database:
            today = []
            if story is not None:
                look_up = "SELECT merged_into FROM stories WHERE story = ?"
                number = int(story) if isinstance(story, Integral) else None
                if not (today := database.column(look_up, number)):
                    raise ValueError(f"story is {story!r}, but there is no such story.")
                query += "WHERE own.story = ? "
            return [
                *map(dict, database.execute(f"{query} ORDER BY own.article", today))
            ]

    @contextmanager
    def _connected(self, to_change: bool) -> Iterator[Database]:
        """Join the block's transaction, or make one; an error undoes only this call."""
        if not (self.path or self._block):
            raise ValueError("A store without a path serves only inside a with block.")
        with nullcontext() if self._block else self:
            assert self._block
            to_change |= not self.path
            if not self._database or to_change > self._may_change:
                self._block.close()
                self._database = self._model = None
                database = self._block.enter_context(
                    opened(self.path, to_change=to_change)
                )
                self._database, self._may_change = database, to_change
            self._database.execute("SAVEPOINT call")
            model = self._model and copy(self._model)
            try:
                yield self._database
            except BaseException:
                self._model = model
                with suppress(sqlite3.Error):  # A failed write has undone everything.
                    self._database.execute("ROLLBACK TO call")
                raise
            self._database.execute("RELEASE call")

    @contextmanager
    def _reading(self) -> Iterator[Database]:
        with self._connected(to_change=False) as database:
            if not self._changes(database.setting("parameters", {})):
                yield database
                return
        with self._changing() as (database, _):
            yield database

    @contextmanager
    def _changing(self) -> Iterator[tuple[Database, StoryClusterer]]:
        with self._connected(to_change=True) as database:
            model = self._loaded(database)
            stored = parameters_of(model)
            if changes := self._changes(stored):
                began, wanted = (_meaning(own) for own in (stored, changes))
                if not changes.keys() & {*_FOR_GOOD}:
                    model.set_params(**changes)
                elif not model.n_clusters_:
                    model = self._model = new_model(
                        stored | dict.fromkeys(_FOR_GOOD) | changes
                    )
                else:
                    raise ValueError(
                        f"{self.path} began with {began}, and cannot go on with "
                        f"{wanted}. Leave the option out, or begin a new state."
                    )
                model._read_new([])
                save(database, model._keep(model._ready()))
            settings = {n: v for n, v in self.parameters.items() if n in _FOR_NOW}
            yield database, model.set_params(**settings)

    def _changes(self, stored: Record) -> Record:
        def differs(name: str, value: Any) -> bool:
            if name == "embedding_column":  # Columns are found in any letter case.
                return value.casefold() != (stored.get(name) or "").casefold()
            return name not in _FOR_NOW and value != stored.get(name, ...)

        return {name: v for name, v in self.parameters.items() if differs(name, v)}

    def _loaded(self, database: Database) -> StoryClusterer:
        if self._model is None:
            with damage_reported(f"{self.path} is damaged"):
                model = load(database)
            # Any call may have to encode a window of which only the texts are known.
            if model._feed["records"] and not model._feed["analysis"]:
                self._check_encoder(database, model)
            self._model = model
        return self._model

    def _check_encoder(self, database: Database, model: StoryClusterer) -> None:
        if name := model.encoder:
            check_encoder(database, name, was_named="encoder" in self.parameters)

    def _indices(self, database: Database, articles: Any) -> IntArray:
        """Find articles among the model's."""
        index_of = {n: i for i, n in enumerate(database.article_numbers().tolist())}
        indices = []
        for given in articles if is_collection(articles) else [articles]:
            numbers = (
                [given] if isinstance(given, Integral) and given in index_of else []
            )
            if isinstance(given, str):
                query = "SELECT article FROM articles WHERE source = ? OR address = ?"
                numbers = database.column(query, given, address_of(given))
            if not numbers or isinstance(given, bool):
                raise ValueError(f"There is no article {given!r} in {self.path}.")
            if numbers[1:]:
                listed = ", ".join(for_caller(str(n), f"'#{n}'") for n in numbers[-5:])
                raise ValueError(
                    f"{len(numbers)} articles came as {given!r}. Give the number of "
                    f"one instead; the latest are {listed}."
                )
            indices.append(index_of[numbers[0]])
        return np.array(indices, int)


def _as_documents(X: Any, column: str | None) -> Sequence[Document]:
    """Leave a sequence of Documents as it is, since it may lie in a file."""
    if isinstance(X, Sequence) and X and isinstance(X[0], Document):
        return X
    names = [*URL_COLUMNS, *OUTLET_COLUMNS]
    kept = [spell(name) for name in names for spell in (str, str.upper, str.title)]
    return as_titled_documents(X, [column] if column else [], "X", kept)


def _meaning(parameters: Record) -> str:
    if column := parameters.get("embedding_column"):
        return f"the vectors in {column.casefold()!r}"
    encoder = parameters.get("encoder")
    return f"the encoder {encoder}" if encoder else "no encoder"
