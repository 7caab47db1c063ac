"""Results of replays, kept beside the store. Removing them loses nothing."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

from courseware.course.catalog import practice_file
from courseware.course.lesson import Lesson
from courseware.files import InputError
from courseware.files.fingerprints import fingerprint, program_fingerprint
from courseware.files.writing import replacing
from courseware.flow.store import Store

T = TypeVar("T")

_reader: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def summary(store: Store, lesson: Lesson, kind: type[T], log: object, replay: Callable[[], T]) -> T:
    """What `replay` gives. It runs only if the `log`, the lesson or the program has changed."""
    if not store.path:
        return replay()
    files = [x for each in lesson.fixtures.values() for x in each.files(lesson.folder).values()]
    files.append(practice_file(lesson.folder, lesson.id))
    changes = [path.stat().st_ctime_ns if path.exists() else 0 for path in files]
    stamp = fingerprint([log, lesson.document.text, changes, program_fingerprint(), time.tzname])
    path = store.path.with_name("summaries") / f"{lesson.id}.{kind.__name__.lower()}.json"
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        kept: T = _reader(kind).validate_python(json.loads(path.read_bytes())[stamp])
        return kept
    result = replay()
    with suppress(OSError, InputError):
        path.parent.mkdir(exist_ok=True)
        with replacing(path) as stream:
            stream.write(json.dumps({stamp: result}).encode())
    return result
