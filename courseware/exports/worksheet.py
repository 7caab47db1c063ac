"""A page to print, with a sheet for each variant. It is drawn from handouts, which hold no key."""

from base64 import b64encode
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import assert_never

from markupsafe import Markup

from courseware.course.forms import (
    BoardForm,
    CodeForm,
    Form,
    GridForm,
    NumberForm,
    OrderForm,
    PickForm,
    TextForm,
    WordForm,
)
from courseware.exports.batch import Batch
from courseware.exports.fragments import DrawnFigure, draw_unseen, marks, prose, variant_label
from courseware.exports.notes import note_handout
from courseware.markup.pages import render
from courseware.markup.xml import element
from courseware.view.downloads import Download
from courseware.view.handout import Handout, PrintedTask

PRINTED_ROWS = 100  # Nobody would copy a longer table from paper.


def export(batch: Batch) -> bytes:
    note_handout(batch)
    batch.note_exercises(
        "The hints are left off the sheet. --key FILE writes them.",
        lambda exercise: exercise.all_hints,
    )
    return _page(batch.lesson.title, batch.map(lambda problem: _sheet(batch.handout(problem), "")))


def worksheet(handout: Handout, name: str = "") -> bytes:
    """A whole HTML page for one learner, with their name on it."""
    return _page(handout.title, [_sheet(handout, name)])


def _page(title: str, sheets: Iterable[Markup]) -> bytes:
    return render("exports/sheets.html", title=title, sheets=sheets).encode()


def _sheet(handout: Handout, name: str) -> Markup:
    seen: set[DrawnFigure] = set()
    brief_figures = draw_unseen(handout.opening.figures, seen)
    sections = []
    for number, section in enumerate(handout.sections):
        if number:  # What the section before had is still near. Anything older is printed again.
            seen &= {*draw_unseen(handout.sections[number - 1].figures, set())}
        blocks: list[DrawnFigure | Markup] = [*draw_unseen(section.figures, seen)]
        for file in section.downloads:  # Paper has no links, so a short table is printed too.
            short = [file.table] if file.table and len(file.table.rows) <= PRINTED_ROWS else []
            blocks += [*draw_unseen(short, seen), _link(file)]
        for task in section.tasks:
            blocks += [*draw_unseen(task.figures, seen), _task(replace(task, figures=()))]
        sections.append((section, blocks))
    return render(
        "exports/worksheet.html",
        handout=handout,
        variant=variant_label(handout.variant),
        name=name,
        brief_figures=brief_figures,
        sections=sections,
        prose=prose,
    )


def _link(file: Download) -> Markup:
    address = f"data:{file.media_type};base64,{b64encode(file.content).decode()}"
    link = element("a", file.name, href=address, download=file.name)
    return element("p", f"{file.label}: ", link)


@lru_cache(256)  # Most tasks read the same in every variant.
def _task(task: PrintedTask) -> Markup:
    worth = marks(task.weight) + ("" if task.required else ", optional") if task.weight else None
    return render("exports/task.html", task=task, worth=worth, macro=_macro_for(task.form))


def _macro_for(form: Form) -> str:
    """The macro in forms.html that draws the room for an answer."""
    match form:
        case NumberForm():
            return "number"
        case WordForm():
            return "word"
        case PickForm():
            return "pick"
        case GridForm():
            return "grid"
        case OrderForm():
            return "order"
        case BoardForm():
            return "board"
        case CodeForm():
            return "code"
        case TextForm():
            return "text"
    assert_never(form)
