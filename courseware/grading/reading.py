"""Turn each file into the submissions that it holds."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from courseware.files import InputError
from courseware.files.documents import SIZE_LIMIT, encoding_of, read_bytes
from courseware.grading.answer_files import is_lesson, parse, submission_from
from courseware.grading.finding import REPORT, STDIN, Kind, Source, unzipped
from courseware.grading.pins import Pins
from courseware.grading.submissions import Submission

Note = Callable[[str], None]

TOML_LINE = rb"""(?m)^(\xef\xbb\xbf)?[ \t]*(\[[ \t]*answers|["']?(lesson|learner|answers)\W* ?=)"""
EXAMPLES = 5


def submissions(sources: Iterable[Source], pins: Pins, note: Note) -> Iterator[Submission]:
    """A file that cannot be read is a submission too, with faults in place of answers."""
    skipped: dict[str, list[str]] = {}
    for source in unzipped(sources):
        file, kind, named, fault, _ = source
        reason = ""
        try:
            if fault:
                raise InputError(fault)
            if not kind and not named:
                reason = "not TOML, JSON or a class sheet"
            else:
                file, kind, data = _load(source)
                if not named and kind != "toml" and REPORT.match(_as_utf8(data[:1000])):
                    reason = "an earlier report"
                elif kind == "sheet":
                    from courseware.grading.class_sheets import rows_of

                    yield from rows_of(file, data, pins, note)
                elif is_lesson(document := parse(file, data, kind == "json")) and not named:
                    reason = "a lesson"
                else:
                    yield submission_from(document)
        except InputError as error:
            yield Submission(file, faults=error.faults)
        if reason:
            skipped.setdefault(reason, []).append(file)
    for reason, files in skipped.items():
        more = f" and {len(files) - EXAMPLES:,} more" if len(files) > EXAMPLES else ""
        note(f"Skipped, as {reason}: {', '.join(files[:EXAMPLES])}{more}.")


def _load(source: Source) -> tuple[str, Kind, bytes]:
    file, kind, read = source.file, source.kind, source.read or partial(read_bytes, source.file)
    if kind in ("toml", "json"):
        return file, kind, read(SIZE_LIMIT)
    from courseware.files.sheets import MAX_BYTES

    if file == STDIN:
        file, data = "<stdin>", sys.stdin.buffer.read(MAX_BYTES + 1) if sys.stdin else b""
    else:
        data = read(MAX_BYTES)
    return file, kind or _kind_of(_as_utf8(data)), data


def _as_utf8(data: bytes) -> bytes:
    encoding = encoding_of(data)
    return data if encoding == "utf-8" else data.decode(encoding, "replace").encode()


def _kind_of(data: bytes) -> Kind:
    if re.match(rb"(\xef\xbb\xbf)?\s*\{", data):
        return "json"
    is_toml = not data.startswith(b"PK") and re.search(TOML_LINE, data)
    return "toml" if is_toml or not data.strip() else "sheet"
