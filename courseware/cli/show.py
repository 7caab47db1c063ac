"""`courseware show`: a lesson's problems, without the UI and without keys."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path
from textwrap import fill
from typing import Any, assert_never

from courseware.cli import PASSED
from courseware.cli.common import add_format, add_lesson, posed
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
from courseware.figures import Drawing, Figure, Table
from courseware.figures.layout import count_leaves
from courseware.figures.text import as_text
from courseware.files.writing import printable
from courseware.view.downloads import save
from courseware.view.handout import Handout, handout, shown_fixtures
from courseware.view.prose import paragraphs
from courseware.view.tasks import Task

WIDTH = 78
MOST_LEAVES = 64  # A larger tree is folded: in full, it would bury the tasks.


def arguments(parser: ArgumentParser) -> None:
    add_lesson(parser)
    add_format(parser)
    parser.add_argument("--download", type=Path, metavar="DIR", help="save its data files here")


def run(args: Namespace) -> int:
    problem = posed(args)
    view = handout(problem)
    if args.download:
        files = {each.name: each for section in view.exercises for each in section.downloads}
        saved = [f"Saved {path}." for path in save(files.values(), args.download)]
        for remark in saved or ["This lesson has no data file."]:
            print(printable(remark), file=sys.stderr)
    if args.format == "json":
        print(json.dumps(_data(view, shown_fixtures(problem)), indent=2))
    else:
        lines = "\n\n".join(filter(None, _blocks(view))).split("\n")
        print("\n".join(map(printable, lines)))
    return PASSED


def _data(view: Handout, fixtures: dict[str, dict[str, Any]]) -> dict[str, Any]:
    def tables(figures: Iterable[Figure]) -> list[dict[str, Any]]:
        return [figure.table._asdict() for figure in figures]

    def task_data(task: Task) -> dict[str, Any]:
        return {"id": task.id, "kind": task.kind, "prompt": task.prompt}

    def with_form(task: Task) -> dict[str, Any]:
        # The lesson names a grid's items, so the fixed fields come last and win any clash.
        return task_data(task) | _form_data(task.form) | task_data(task)

    return {
        "lesson": view.lesson,
        "title": view.title,
        "variant": view.variant,
        "deal": view.deal,
        "brief": view.opening.intro,
        "prediction": next(map(with_form, view.opening.tasks), None),
        "fixtures": fixtures,
        "exercises": [
            {
                "title": section.title,
                "intro": section.intro,
                "tables": tables(section.figures),
                "downloads": [{"name": x.name, "text": x.text} for x in section.downloads],
                "tasks": [task.id for task in section.tasks],
            }
            for section in view.exercises
        ],
        "tasks": [
            with_form(task) | {"part_credit": task.part_credit, "tables": tables(task.figures)}
            for section in view.exercises
            for task in section.tasks
        ],
    }


def _form_data(form: Form) -> dict[str, Any]:
    match form:
        case NumberForm():
            return {"tolerance": form.margin, "unit": form.unit}
        case PickForm() | OrderForm():
            return {"options": [option._asdict() for option in form.options]}
        case GridForm():
            options = [option._asdict() for option in form.options]
            return {f"{form.each}s": form.items, "options": options, "columns": form.columns}
        case BoardForm():
            return {"instructions": form.instructions}
        case CodeForm():
            return {"function": form.stub.signature, "instructions": form.instructions}
        case WordForm() | TextForm():
            return {}
    assert_never(form)


def _blocks(view: Handout) -> Iterator[str]:
    printed: list[Figure] = []

    def pictures(figures: Iterable[Figure]) -> Iterator[str]:
        for figure in figures:
            if figure in printed:
                yield f"See “{figure.title}”, above." if figure.title else ""
            elif isinstance(figure, Drawing) and count_leaves(figure.root) > MOST_LEAVES:
                printed.append(figure)
                yield as_text(figure, WIDTH, whole=False)
            else:
                printed.append(figure)
                yield as_text(figure, WIDTH)
                if not isinstance(figure, Table):
                    yield as_text(figure.table._replace(title="", note=""), WIDTH)

    yield _heading(view.title + (f" (variant {view.variant})" if view.variant else ""), "=")
    yield f"Deal: {view.deal}"
    yield _prose(view.opening.intro)
    yield from pictures(each for each in view.opening.figures if each not in printed)
    for task in view.opening.tasks:
        yield from (_heading(view.opening.title, "-"), _task(task))
    for section in view.exercises:
        yield _heading(section.title, "-")
        yield _prose(section.intro)
        yield from pictures(section.figures)
        yield from (f"{x.label}: {x.name}. --download DIR saves it." for x in section.downloads)
        for task in section.tasks:
            yield from pictures(each for each in task.figures if each not in section.figures)
            yield _task(task)


def _heading(text: str, rule: str) -> str:
    return f"{text}\n{rule * min(len(text), WIDTH)}"


def _fill(text: str, first: str, later: str) -> str:
    """An id such as cross-validate is to be copied, so it is not broken at its hyphen."""
    return fill(text, WIDTH, initial_indent=first, subsequent_indent=later, break_on_hyphens=False)


def _prose(markdown: str) -> str:
    lines = []
    for each in paragraphs(markdown):
        lead, hang = ("".join(span.text for span in side) for side in (each.lead, each.hang))
        for text in each.text.split("\n"):
            lines.append(_fill(text, lead, hang) if each.wraps else lead + text)
            lead = hang
    return "\n".join(lines)


def _task(task: Task) -> str:
    options = _form_data(task.form).get("options", ())
    worded = any(option["id"] != option["text"] for option in options)
    details = [f"({option['id']}) {option['text']}" for option in options if worded]
    details.append(task.form.instructions + (" Part credit is given." if task.part_credit else ""))
    lines = (_fill(line, " " * 4, " " * 6) for line in details)
    return "\n".join([_fill(f"[{task.id}] {task.prompt}", "", " " * 4), *lines])
