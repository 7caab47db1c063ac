"""Results of slow replays, kept beside the store. Removing them loses nothing."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import courseware
from courseware.course.catalog import practice_file
from courseware.course.lesson import Lesson
from courseware.files import InputError
from courseware.files.writing import replacing
from courseware.flow.store import Store


def summary(store: Store, lesson: Lesson, name: str, log: object, replay: Callable[[], Any]) -> Any:
    """What `replay` gives, as JSON. It runs only if the log, lesson or program has changed."""
    if not store.path:
        return replay()
    data = [
        path for each in lesson.fixtures.values() for path in each.files(lesson.folder).values()
    ]
    data.append(practice_file(lesson.folder, lesson.id))
    changed = [*map(_changed, data), _program_changed()]
    stamp = sha256(ascii([log, lesson.document.text, changed, time.tzname]).encode()).hexdigest()
    path = store.path.with_name("summaries") / f"{lesson.id}.{name}.json"
    with suppress(OSError, ValueError, LookupError, TypeError):
        return json.loads(path.read_bytes())[stamp]
    result = replay()
    with suppress(OSError, InputError):
        path.parent.mkdir(exist_ok=True)
        with replacing(path) as stream:
            stream.write(json.dumps({stamp: result}).encode())
    return result


def _changed(path: Path) -> int:
    return path.stat().st_ctime_ns if path.exists() else 0


@cache
def _program_changed() -> int:
    return max(map(_changed, Path(courseware.__file__).parent.glob("*/**/*.py")))
