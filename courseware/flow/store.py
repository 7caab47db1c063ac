"""The append-only log of events, in SQLite. Nothing here updates or deletes a row."""

import json
import os
import sqlite3
import time
from collections.abc import Iterator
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


class StoreError(InputError):
    """Progress could not be read or saved. The store is as it was."""


def default_path() -> Path:
    if home := os.environ.get("COURSEWARE_HOME"):
        return Path(home).expanduser() / "progress.sqlite"
    from platformdirs import user_data_path

    return user_data_path("courseware", appauthor=False) / "progress.sqlite"


class Store:
    """With no path it lives in memory, for previews. The file is made at the first event."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._connection: sqlite3.Connection | None = None
        self._lock = RLock()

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
        query = "SELECT id, kind, fields FROM events WHERE lesson = ? AND variant = ? AND id > ?"
        rows = self._select(f"{query} ORDER BY id", lesson, variant or "", after)
        try:
            return [(id, decode(kind, json.loads(fields))) for id, kind, fields in rows]
        except (ValueError, LookupError, TypeError, AttributeError):
            raise self._damaged("an event cannot be read") from None

    def variants(self, lesson: str) -> list[str | None]:
        """The variants with progress, the most recently used first."""
        query = "SELECT variant FROM events WHERE lesson = ? GROUP BY variant ORDER BY max(id) DESC"
        return [variant or None for (variant,) in self._select(query, lesson)]

    def append(self, lesson: str, variant: str | None, event: Event) -> None:
        kind, fields = encode(event)
        with self.writing() as connection:
            row = (time.time(), lesson, variant or "", kind, json.dumps(fields))
            connection.execute("INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?)", row)

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Holds other writers off. What was appended is on disk when the outermost block ends."""
        with self._using() as connection:
            if connection.in_transaction:
                yield connection
                return
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                if (version := self._version(connection)) < VERSION:
                    for statement in () if version else SCHEMA:
                        connection.execute(statement)
                    connection.execute(f"PRAGMA user_version = {VERSION}")
                yield connection

    def _select(self, query: str, *values: object) -> list[tuple[Any, ...]]:
        if self.path and self._size() is None:
            return []
        with self._using() as connection:
            return connection.execute(query, values).fetchall() if self._version(connection) else []

    def _version(self, connection: sqlite3.Connection) -> int:
        query = "SELECT user_version, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version"
        version, tables = connection.execute(query).fetchone()
        if version > VERSION:
            raise self._error("This progress was saved by a newer courseware. Upgrade to open it.")
        if tables and not version:
            raise self._damaged("it is some other database")
        return int(version)

    @contextmanager
    def _using(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                if not self._connection:
                    if self.path:
                        self.path.parent.mkdir(parents=True, exist_ok=True)
                    # The default journal, not WAL: a lab's home folders are often on a network.
                    self._connection = sqlite3.connect(
                        self.path or ":memory:",
                        timeout=WAIT_SECONDS,
                        isolation_level=None,
                        check_same_thread=False,
                    )
                yield self._connection
        except (sqlite3.OperationalError, OSError) as error:
            raise self._unusable(error) from None
        except sqlite3.DatabaseError as error:
            raise self._damaged(str(error)) from None

    def _unusable(self, error: sqlite3.OperationalError | OSError) -> StoreError:
        cause = error.strerror if isinstance(error, OSError) else str(error)
        if "locked" in str(cause):
            cure = "Close the other program that has it open, and try again."
        elif "full" in str(cause) or "space" in str(cause):
            cure = "Free some space."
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
