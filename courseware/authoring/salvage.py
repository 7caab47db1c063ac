"""Load as much of a faulty lesson as can be loaded, so that one fault hides no other."""

import re
from collections.abc import Iterator
from copy import deepcopy
from functools import reduce
from operator import getitem
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from courseware.authoring.aside import Gap, forget, set_aside
from courseware.course.fields import ID, Place, Sentence, name_fault, names_in, walk
from courseware.course.lesson import Lesson, Reveal
from courseware.course.loading import source_faults
from courseware.course.model_faults import is_stray_value, meant, model_fault, written
from courseware.course.references import FAULT_LIMIT, reference_faults
from courseware.files import Fault
from courseware.files.documents import Document

ROUND_LIMIT = 20  # Each round mends one level of nesting, and a lesson has only a few.

# What takes the place of a part that the lesson cannot do without.
TASK = {"id": "task", "kind": "number", "prompt": "", "key": 0}
STAND_INS: dict[str | int, Any] = {
    "format": 1,
    "id": "lesson",
    "title": "…",
    "brief": "",
    "prediction": {"prompt": "", "options": [1, 2], "key": 1},
    "exercises": [{"tasks": [TASK]}],
    "tasks": [TASK],
}


class Draft(Document):
    """A copy of a document that can be edited, and still gives the lines of the original."""

    def __init__(self, original: Document) -> None:
        super().__init__(original.file, original.text, deepcopy(original.data))
        self.original = original
        self.renamed: dict[Place, str | int] = {}
        self.replaced: set[Place] = set()  # Parts that are no longer what their author meant.
        self.lost: dict[str, Any] = {}  # The fixtures that were taken out.

    def line(self, *place: str | int) -> int:
        spelled = (self.renamed.get(place[:end], part) for end, part in enumerate(place, 1))
        return self.original.line(*spelled)

    def at(self, place: Place) -> Any:
        return reduce(getitem, place, self.data)


def salvage(document: Document) -> tuple[Lesson | None, list[Fault]]:
    """The lesson with its faulty parts set aside, if anything is left, and their faults."""
    faults = source_faults(document)
    draft = Draft(document)
    if not (lesson := _validated(draft, faults)):
        return None, faults
    lesson._document = draft
    if draft.lost:
        _leave_gaps(lesson, draft.lost)
    found = list(reference_faults(lesson))
    faults += [fault for _, fault in found]
    _part_twins(lesson)
    parts = [part for at, part, _ in walk(lesson) if draft.replaced & {at, at[:1], at[:2], at[:3]}]
    parts += [part for part, _ in found if part]
    while parts:  # Only one circle of formulas is found at a time.
        if any(part is lesson for part in parts) or len(faults) > FAULT_LIMIT:
            return None, faults
        set_aside(lesson, parts)
        found = [(part, fault) for part, fault in reference_faults(lesson) if part]
        parts = [part for part, _ in found]
        faults += [fault for _, fault in found]
    return lesson, faults


def _validated(draft: Draft, faults: list[Fault]) -> Lesson | None:
    for _ in range(ROUND_LIMIT):
        if len(faults) > FAULT_LIMIT:
            break
        try:
            return Lesson.model_validate(draft.data)
        except ValidationError as error:
            errors = error.errors()
        # Misspelt keys go first, since each also leaves a setting missing.
        if unknown := [each for each in errors if each["type"] == "extra_forbidden"]:
            faults += [model_fault(draft, each) for each in unknown]
            for each in unknown:
                _respell(draft, each["loc"])
            continue
        units: dict[Place, list[ErrorDetails]] = {}
        for each in errors:
            units.setdefault(_unit(each["loc"]), []).append(each)
        for unit, own in units.items():
            faults += [model_fault(draft, each) for each in own if unit not in draft.replaced]
        for unit in sorted(units, key=len, reverse=True):
            _replace(draft, unit, [each["loc"] for each in units[unit]])
    return None


def _respell(draft: Draft, loc: Place) -> None:
    setting, place = meant(draft.data, loc), written(draft.data, loc)
    table, stray = draft.at(place[:-1]), is_stray_value(draft.data, loc)
    value = table.pop(place[-1])
    if stray and not name_fault(str(place[-1])) and type(table.setdefault("values", {})) is dict:
        table["values"][place[-1]] = 0
        draft.replaced.add((*place[:-1], "values", place[-1]))
    elif setting and setting not in table:
        table[setting] = value
        draft.renamed[*place[:-1], setting] = place[-1]


def _unit(loc: Place) -> Place:
    """The smallest part around this place that the rest can do without."""
    match loc:
        case ("fixtures", _, "values", str(), *_) | ("exercises", _, "tasks", _, *_):
            return loc[:4]
        case ("exercises", _, "hints" | "reveals", _, *_):
            return loc[:4]
        case ("exercises", _, _, *_):
            return loc[:3]
        case ("fixtures" | "exercises", _, *_):
            return loc[:2]
    return loc[:1]


def _replace(draft: Draft, unit: Place, locs: list[Place]) -> None:
    holder: Any = draft.at(unit[:-1])
    key = unit[-1]
    first_try = unit not in draft.replaced
    draft.replaced.add(unit)
    settings = {loc[len(unit)] if len(loc) > len(unit) else "" for loc in locs}
    match unit:
        case ("fixtures", _, "values", _):
            holder[key] = 0
        case ("fixtures", str(name)):
            draft.lost[name] = holder.pop(name)
        case ("fixtures",):
            draft.lost["lost_"] = holder.pop(key)
        case ("exercises", _):
            holder[key] = deepcopy(STAND_INS["exercises"][0])
        case ("exercises", _, "tasks", _) if first_try and not settings & {"", "id", "each"}:
            # The rest of the task may hold a bad reference.
            kept = {name: value for name, value in holder[key].items() if name not in settings}
            holder[key] = kept | {name: value for name, value in TASK.items() if name in settings}
        case ("exercises", _, "tasks", _):
            id = holder[key].get("id") if isinstance(holder[key], dict) else None
            id = re.sub(r"[^\w-]+", "-", id) if isinstance(id, str) else ""
            holder[key] = TASK | {"id": id if re.fullmatch(ID, id) else _spare_id(unit)}
        case ("exercises", _, "tasks"):
            holder[key] = [TASK | {"id": _spare_id(unit)}]
        case ("exercises", _, "hints", _):
            holder[key] = {"after": 0, "question": "…"}
        case ("exercises", _, "reveals", _):
            holder[key] = Reveal.model_construct(after=[], title=Sentence(""))
        case _ if len(unit) == 1 and key in STAND_INS:
            holder[key] = deepcopy(STAND_INS[key])
        case _:
            del holder[key]


def _spare_id(unit: Place) -> str:
    return "-".join(["task", *(str(part + 1) for part in unit if isinstance(part, int))])


def _leave_gaps(lesson: Lesson, lost: dict[str, Any]) -> None:
    """Any word in a faulty fixture may be a name that it was meant to give."""
    unknown = names_in(lesson) - lesson.definitions.keys() - lost.keys()
    for name, data in lost.items():
        names = unknown & set(_words(data))
        lesson.fixtures[name] = Gap(names=sorted(names))
        unknown -= names
    forget(lesson)


def _words(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, list | dict):
        for item in [*data, *data.values()] if isinstance(data, dict) else data:
            yield from _words(item)


def _part_twins(lesson: Lesson) -> None:
    seen = set()
    for number, task in enumerate(lesson.tasks, 1):
        if task.id in seen:
            task.id = f"{task.id}-{number}"
            forget(task)
            forget(lesson)
        seen.add(task.id)
