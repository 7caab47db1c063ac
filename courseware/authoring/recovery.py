"""Load as much of a faulty lesson as can be loaded, so that one fault hides no other.

A part that does not fit the model is replaced by a stand-in. A formula that cannot be computed is
replaced by the name UNKNOWN, and whatever depends on that name is not checked.
"""

import re
from copy import deepcopy
from functools import cached_property, reduce
from operator import getitem
from typing import NoReturn

from pydantic import ValidationError

from courseware.course.fields import (
    ID,
    Expression,
    Part,
    Place,
    Sentence,
    name_fault,
    names_in,
    walk,
)
from courseware.course.functions import WORD, calls_in, formulas_in
from courseware.course.lesson import Lesson
from courseware.course.loading import source_faults
from courseware.course.model_faults import (
    intended_setting,
    is_stray_value,
    model_fault,
    written_place,
)
from courseware.course.references import FAULT_LIMIT, reference_faults
from courseware.course.scope import Definition, Scope
from courseware.course.tasks.base import Task
from courseware.files import Fault, InputError
from courseware.files.documents import Document

ROUND_LIMIT = 20  # Each round mends one level of nesting, and a lesson has only a few.
NO_LINE = 0  # The line of a stand-in. Its faults are not the author's, and are not reported.
UNKNOWN, UNNAMED = "set_aside_", "unnamed_"  # A name that ends in _ is never suggested.

TASK = {"id": UNNAMED, "kind": "number", "prompt": "", "key": UNKNOWN}
STAND_INS: dict[str, object] = {  # By place, with * for any item of a list.
    "format": 1,
    "id": "lesson",
    "title": "…",
    "brief": "",
    "prediction": {"prompt": "", "options": [1, 2], "key": UNKNOWN},
    "exercises": [{"tasks": [TASK]}],
    "exercises.*": {"tasks": [TASK]},
    "exercises.*.tasks": [TASK],
    "exercises.*.tasks.*": TASK,
    "exercises.*.hints.*": {"after": 0, "question": "…"},
    "exercises.*.reveals.*": {"after": [UNNAMED], "title": ""},
}


class Draft(Document):
    """A copy of a document that can be mended, and still gives the lines of the original."""

    def __init__(self, original: Document) -> None:
        super().__init__(original.file, original.text, deepcopy(original.data))
        self.misspellings: dict[Place, str | int] = {}
        self.faulty: set[Place] = set()
        self.stand_ins: set[Place] = set()
        self.lost_names: set[str] = set()  # UNKNOWN, and the names of removed fixtures.
        self.lost_functions: set[str] = set()
        self.lost_words: set[str] = set()  # Any word in one may be a name that it defined.

    def line(self, *place: str | int) -> int:
        holders = [place[: end + 1] for end in range(len(place))]
        if not self.stand_ins.isdisjoint(holders):
            return NO_LINE
        return super().line(*(self.misspellings.get(each, each[-1]) for each in holders))

    def respell(self, location: Place) -> None:
        """Rename an unknown setting to the one most likely meant, or else remove it."""
        setting = intended_setting(self.data, location)
        *place, key = written_place(self.data, location)
        table, stray = reduce(getitem, place, self.data), is_stray_value(self.data, location)
        value = table.pop(key)
        if stray and not name_fault(str(key)) and type(table.setdefault("values", {})) is dict:
            table["values"][key] = UNKNOWN
        elif setting and setting not in table:
            table[setting] = value
            self.misspellings[*place, setting] = key

    def replace(self, place: Place, settings: set[str | int]) -> None:
        """Replace the part with these faulty settings, or remove it if it is optional."""
        holder, key = reduce(getitem, place[:-1], self.data), place[-1]
        pattern = ".".join(part if isinstance(part, str) else "*" for part in place)
        match place:
            case ("fixtures", _, "values", _):
                holder[key] = UNKNOWN
            case ("functions", str(signature)):
                self.lost_functions.update(WORD.findall(signature)[:1])
                del holder[key]
            case ("fixtures", *_):
                self.lost_names.add(str(key))
                self.lost_words.update(re.findall(r"'(\w+)'", repr(holder.pop(key))))
            case (_, _, "tasks", _) if (
                settings and not settings & {"id", "each"} and place not in self.faulty
            ):
                # Only the faulty settings go, since the others may hold bad references.
                kept = {name: value for name, value in holder[key].items() if name not in settings}
                holder[key] = kept | {name: TASK[name] for name in TASK if name in settings}
            case (_, _, "tasks", _) if id := _intended_id(holder[key]):
                holder[key] = TASK | {"id": id}
            case _ if pattern in STAND_INS:
                holder[key] = deepcopy(STAND_INS[pattern])
                self.stand_ins.add(place)
            case _:
                del holder[key]
        self.faulty.add(place)


def _intended_id(task: object) -> str | None:
    id = task.get("id") if isinstance(task, dict) else None
    id = re.sub(r"[^\w-]+", "-", id) if isinstance(id, str) else ""
    return id if re.fullmatch(ID, id) else None


def _already_reported(_: Scope) -> NoReturn:
    raise InputError


class DraftLesson(Lesson):
    """A lesson whose faulty parts can be set aside. Its validation context is its Draft."""

    _document: Draft

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        defined, draft = super().definitions, self._document
        lost = (draft.lost_names | (draft.lost_words & names_in(self))) - defined.keys()
        no_value = Definition(None, frozenset(), _already_reported, given=False)
        return defined | dict.fromkeys(sorted(lost), no_value)

    @cached_property
    def unknown(self) -> frozenset[str]:
        """The names that have no value, because of a fault that has been reported."""
        return frozenset(name for name, each in self.definitions.items() if each.part is None)

    @property
    def untested(self) -> frozenset[str]:
        return self.slow | self.unknown

    def set_aside(self, parts: list[Part | None]) -> None:
        """Make these parts' formulas UNKNOWN, and give tasks that share an id one each."""
        for name, fixture in list(self.fixtures.items()):
            if any(fixture is part for part in parts):
                self._document.lost_names.update(self.fixtures.pop(name).definitions(name))
        self._document.lost_names.add(UNKNOWN)
        unknown = Expression.read(UNKNOWN)
        for _, part, _ in list(walk(parts)):
            if isinstance(part, Task):
                part.key = unknown
            elif isinstance(part, Expression):
                part.node, part.names = unknown.node, unknown.names
        ids = set()
        for _, part, _ in list(walk(self)):
            if isinstance(part, Sentence):  # A task with a faulty prompt still has a key to check.
                part.placeholders = [x for x in part.placeholders if UNKNOWN not in x[0].names]
                kept = set(part.placeholders)
                part.parts = [x if isinstance(x, str) or x in kept else "…" for x in part.parts]
            elif isinstance(part, Task) and part is not self.prediction:
                while part.id in ids:
                    part.id += "_"
                    _clear_cached_properties(part)
                ids.add(part.id)
        _clear_cached_properties(self)


def _clear_cached_properties(model: Lesson | Task) -> None:
    for name in vars(model).keys() - type(model).model_fields:
        delattr(model, name)


def recover(document: Document) -> tuple[DraftLesson | None, list[Fault]]:
    """The lesson with its faulty parts set aside, or None if too little is left, and the faults."""
    draft, faults = Draft(document), source_faults(document)
    if not (lesson := _validate(draft, faults)):
        return None, faults
    if lost := draft.lost_functions:
        lesson.set_aside([each for each in formulas_in(lesson) if calls_in(each) & lost])
    found = list(reference_faults(lesson))
    mended = [part for place, part, _ in walk(lesson) if place in draft.faulty]
    while found or mended:  # Only one circle of formulas is found at a time.
        faults += [fault for _, fault in found]
        if any(part is lesson for part, _ in found) or len(faults) > FAULT_LIMIT:
            return None, faults
        lesson.set_aside([*mended, *(part for part, _ in found)])
        found, mended = [(part, fault) for part, fault in reference_faults(lesson) if part], []
    return lesson, faults


def _validate(draft: Draft, faults: list[Fault]) -> DraftLesson | None:
    """Mend the draft until it fits the model, and add what was wrong with it to `faults`."""
    for _ in range(ROUND_LIMIT):
        if len(faults) > FAULT_LIMIT:
            break
        try:
            return DraftLesson.model_validate(draft.data, context=draft)
        except ValidationError as failure:
            errors = failure.errors()
        draft.lost_names.add(UNKNOWN)
        # Misspelt settings go first, since each also leaves a setting missing.
        if misspelt := [error for error in errors if error["type"] == "extra_forbidden"]:
            faults += [model_fault(draft, error) for error in misspelt]
            for error in misspelt:
                draft.respell(error["loc"])
            continue
        settings: dict[Place, set[str | int]] = {}
        for error in errors:
            place = _replaceable_part(error["loc"])
            settings.setdefault(place, set()).update(error["loc"][len(place) :][:1])
            if place not in draft.faulty:
                faults.append(model_fault(draft, error))
        for place in sorted(settings, key=len, reverse=True):
            draft.replace(place, settings[place])
    return None


def _replaceable_part(place: Place) -> Place:
    """The place of the smallest part around this one that the rest can do without."""
    match place:
        case ("fixtures", _, "values", str(), *_):
            return place[:4]
        case ("exercises", _, "tasks" | "hints" | "reveals", *_):
            return place[:4]
    return place[: {"exercises": 3, "fixtures": 2, "functions": 2}.get(str(place[0]), 1)]
