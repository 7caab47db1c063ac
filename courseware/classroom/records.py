"""What a class records for itself: named JSON values, in one SQLite file for its owner only.

Each change is a transaction, so a kill or a second run never leaves half of one.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from courseware.files import Fault, InputError

VERSION = 1
WAIT = 60  # Seconds, for another run's transaction to end.

Record = dict[str, Any]


class Records:
    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self, name: str) -> Record:
        """The record, which is empty until it is first changed."""
        with self._transaction() as database:
            record: Record = json.loads(_text(database, name))
        return record

    @contextmanager
    def changing(self, name: str) -> Iterator[Record]:
        """The record, to change in place. Other runs wait, so keep the block short."""
        with self._transaction() as database:
            record = json.loads(before := _text(database, name))
            yield record
            if (after := json.dumps(record)) != before:
                database.execute("REPLACE INTO records VALUES (?, ?)", (name, after))

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            if not self.path.exists():
                self.path.touch(0o600)
            elif self.path.stat().st_mode & 0o077:  # As a copy or a checkout leaves it.
                self.path.chmod(0o600)
            with closing(
                sqlite3.connect(self.path, timeout=WAIT, isolation_level=None)
            ) as database:
                database.execute("BEGIN IMMEDIATE")
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > VERSION:
                    message = "A newer courseware wrote these records. Upgrade courseware."
                    raise InputError(Fault(str(self.path), None, message))
                if not version:
                    database.execute("CREATE TABLE records (name TEXT PRIMARY KEY, value TEXT)")
                    database.execute(f"PRAGMA user_version = {VERSION}")
                yield database
                database.execute("COMMIT")
        except (sqlite3.Error, OSError, json.JSONDecodeError) as error:
            message = (
                f"The class's records cannot be used: {error}. Check their permissions and the "
                "free space. If they are damaged, restore a copy: they hold what was handed out."
            )
            raise InputError(Fault(str(self.path), None, message)) from None


def _text(database: sqlite3.Connection, name: str) -> str:
    row = database.execute("SELECT value FROM records WHERE name = ?", (name,)).fetchone()
    return str(row[0]) if row else "{}"
