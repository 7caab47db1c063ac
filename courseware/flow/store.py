"""The append-only log of events, in SQLite. Nothing here updates or deletes a row."""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

from courseware.files import Fault, InputError
from courseware.flow.events import Event, decode, encode

VERSION = 2  # Version 1 had the same table, without the events `dealt`, `passed` and `task-hint`.
SCHEMA = [
    """CREATE TABLE events (
        id INTEGER PRIMARY KEY, time REAL NOT NULL, lesson TEXT NOT NULL, variant TEXT NOT NULL,
        kind TEXT NOT NULL, fields TEXT NOT NULL)""",
    "CREATE INDEX events_by_lesson ON events (lesson, variant, id)",
]
WAIT_SECONDS = 10
PRACTISED = "practice/"  # Before a lesson's id, which has no slash: its practice is kept apart.


class StoreError(InputError):
    """Progress could not be read or saved. The store is as it was."""


def default_path() -> Path:
    if home := os.environ.get("COURSEWARE_HOME"):
        return Path(home).expanduser() / "progress.sqlite"
    from platformdirs import user_data_path

    return user_data_path("courseware", appauthor=False) / "progress.sqlite"


class Store:
    """With no path it lives in memory, for previews. The file is made at the first event."""

    def __init__(
        self, path: Path | None, *, served: bool = False, clock: Callable[[], float] | None = None
    ) -> None:
        """A `served` store is for its owner only, and reading it holds up no writer.

        What it saves outlives a kill at once, and a power cut only after `flush`.
        """
        self.path, self._served, self.clock = path, served, clock or time.time
        self._log = f"{path.resolve()}-wal" if path and served else None
        self._connection: sqlite3.Connection | None = None
        self._lock = RLock()
        self._is_ready = False  # A served store is so busy that its version is checked only once.

    def remark(self) -> str:
        """What the learner should know if a store is there and holds nothing at all."""
        cure = "If you had progress there, restore the file from a backup."
        return f"{self.path}: This file is empty (0 bytes). {cure}" if self._size() == 0 else ""

    def _size(self) -> int | None:
        """The file's bytes, or None if there is no file."""
        try:
            return self.path.stat().st_size if self.path else None
        except FileNotFoundError:
            return None
        except OSError as error:
            raise self._unusable(error) from None

    def events(self, lesson: str, variant: str | None, after: int = 0) -> list[tuple[int, Event]]:
        """Each with its id."""
        return self._events("id", lesson, variant, after)

    def history(self, lesson: str, variant: str | None) -> list[tuple[float, Event]]:
        """Each event with its time."""
        return self._events("time", lesson, variant, 0)

    def last(self, lesson: str, variant: str | None) -> int:
        """The id of the last event, or 0."""
        query = "SELECT id FROM events WHERE lesson = ? AND variant = ? ORDER BY id DESC LIMIT 1"
        return next((id for (id,) in self._select(query, lesson, variant or "")), 0)

    def latest(self, lesson: str, variant: str | None) -> tuple[int, float]:
        """The id and the time of the last event, or two zeros."""
        query = "SELECT id, time FROM events WHERE id = ?"
        return next(iter(self._select(query, self.last(lesson, variant))), (0, 0))

    def extent(self, lesson: str) -> tuple[int, float]:
        """How many events a lesson has, in all its variants, and the time of the last."""
        totals = "SELECT count(*) AS count, max(id) AS last FROM events WHERE lesson = ?"
        query = f"SELECT count, time FROM ({totals}) JOIN events ON id = last"
        return next(iter(self._select(query, lesson)), (0, 0))

    def _events(
        self, column: str, lesson: str, variant: str | None, after: int
    ) -> list[tuple[Any, Event]]:
        wanted = "lesson = ? AND variant = ? AND id > ?"
        query = f"SELECT {column}, kind, fields FROM events WHERE {wanted} ORDER BY id"
        rows = self._select(query, lesson, variant or "", after)
        try:
            return [(first, decode(kind, json.loads(fields))) for first, kind, fields in rows]
        except (ValueError, LookupError, TypeError, AttributeError):
            raise self._damaged("an event cannot be read") from None

    def variants(self, lesson: str) -> list[str | None]:
        """The variants with progress, the most recently used first."""
        query = "SELECT variant FROM events WHERE lesson = ? GROUP BY variant ORDER BY max(id) DESC"
        return [variant or None for (variant,) in self._select(query, lesson)]

    def append(
        self, lesson: str, variant: str | None, *events: Event, after: int | None = None
    ) -> bool:
        """False, with nothing saved, if `after` is given and is no longer the last event's id."""
        with self.writing() as connection:
            if after is not None and self.last(lesson, variant) > after:
                return False
            for kind, fields in map(encode, events):
                row = (self.clock(), lesson, variant or "", kind, json.dumps(fields))
                connection.execute("INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?)", row)
        return True

    def flush(self) -> None:
        """Put on disk all that any process has saved. It holds up no reader or writer."""
        if self._log:
            try:
                with open(self._log, "r+b", buffering=0) as log:
                    os.fsync(log)
            except OSError as error:
                raise self._unusable(error) from None

    def close(self) -> None:
        """It opens again at its next use."""
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection, self._is_ready = None, False

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Holds other writers off. What was appended is saved when the outermost block ends."""
        with self._using() as connection:
            if connection.in_transaction:
                yield connection
                return
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                if not self._is_ready and (version := self._version(connection)) < VERSION:
                    for statement in () if version else SCHEMA:
                        connection.execute(statement)
                    connection.execute(f"PRAGMA user_version = {VERSION}")
                yield connection

    def _select(self, query: str, *values: object) -> list[tuple[Any, ...]]:
        if self.path and not self._is_ready and self._size() is None:
            return []
        with self._using() as connection:
            if not (self._is_ready or self._version(connection)):
                return []
            return connection.execute(query, values).fetchall()

    def _version(self, connection: sqlite3.Connection) -> int:
        query = "SELECT user_version, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version"
        version, tables = connection.execute(query).fetchone()
        if version > VERSION:
            raise self._error("This progress was saved by a newer courseware. Upgrade to open it.")
        if tables and not version:
            raise self._damaged("it is some other database")
        self._is_ready = self._served and version == VERSION
        return int(version)

    @contextmanager
    def _using(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                self._connection = self._connection or self._connect()
                yield self._connection
        except (sqlite3.OperationalError, OSError) as error:
            raise self._unusable(error) from None
        except sqlite3.DatabaseError as error:
            raise self._damaged(str(error)) from None

    def _connect(self) -> sqlite3.Connection:
        if self.path:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if self._served:
                if not self.path.exists():
                    self.path.touch(0o600)
                self.path.chmod(0o600)
        connection = sqlite3.connect(
            self.path or ":memory:", WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        if self._served:  # No WAL otherwise: a lab's home folders are often on a network.
            connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
        return connection

    def _unusable(self, error: sqlite3.OperationalError | OSError) -> StoreError:
        cause = error.strerror if isinstance(error, OSError) else str(error)
        if "locked" in str(cause):
            cure = "Close the other program that has it open, and try again."
        elif "full" in str(cause) or "space" in str(cause):
            cure = "Free some space."
        elif self._served:
            cure = "Check the folder's permissions and free space."
        else:
            cure = (
                "Check the folder's permissions and free space, or set COURSEWARE_HOME to another."
            )
        return self._error(
            f"Progress cannot be read or saved: {cause}. Nothing was overwritten. {cure}"
        )

    def _damaged(self, cause: str) -> StoreError:
        return self._error(
            f"The progress store is damaged: {cause}. It has been left as it is. "
            "Restore it from a backup, or move it aside to start afresh."
        )

    def _error(self, message: str) -> StoreError:
        return StoreError(Fault(str(self.path), None, message))
