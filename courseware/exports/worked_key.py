"""The worked key: a page for the instructor, with a sheet for each variant."""

from dataclasses import replace
from typing import Any, NamedTuple, assert_never

from markupsafe import Markup

from courseware.course.forms import (
    BoardForm,
    CodeForm,
    GridForm,
    NumberForm,
    OrderForm,
    PickForm,
    TextForm,
    WordForm,
)
from courseware.course.problem import Problem
from courseware.course.tasks.base import Question
from courseware.course.tasks.word import WordQuestion
from courseware.course.values import listed
from courseware.exports.batch import Batch
from courseware.exports.fragments import DrawnFigure, draw_unseen, prose, variant_label
from courseware.exports.keys import TaskKey
from courseware.markup.pages import render
from courseware.markup.rich import join, rich
from courseware.view.handout import Handout
from courseware.view.tasks import Task


class Solution(NamedTuple):
    task: Task
    working: list[str]
    answer: str  # Empty if the task is not marked.
    notes: list[str]


def worked_key(batch: Batch) -> bytes:
    sheets = batch.map(lambda problem: _sheet(problem, batch.handout(problem)))
    return render("exports/sheets.html", title=f"Key: {batch.lesson.title}", sheets=sheets).encode()


def _sheet(problem: Problem, handout: Handout) -> Markup:
    seen: set[DrawnFigure] = set()
    for section in handout.sections:  # These are on the worksheet.
        draw_unseen(section.figures, seen)
    prediction = problem.prediction
    solutions = [[_solution(handout.opening.tasks[0], prediction, [])] if prediction else []]
    for section in handout.exercises:
        keys = ((task, TaskKey(problem, task.id)) for task in section.tasks)
        solutions.append([_solution(task, key.question, _other_cases(key)) for task, key in keys])
    return render(
        "exports/worked_key.html",
        handout=handout,
        variant=variant_label(handout.variant),
        lesson=problem.lesson,
        solutions=solutions,
        text=problem.text,
        prose=prose,
        figures=lambda formulas: draw_unseen(problem.still_figures(formulas), seen),
    )


def _solution(task: Task, question: Question[Any], notes: list[str]) -> Solution:
    match form := task.form:
        case NumberForm():
            within = f", {replace(form, unit='').precision}" if form.tolerance else ""
            answer = question.echo(question.key) + within
        case WordForm():
            assert isinstance(question, WordQuestion)
            answer = listed(question.words.values(), "or")
        case PickForm() | GridForm() | OrderForm():
            texts, written = dict(form.options), question.write(question.key)
            if isinstance(written, str):  # One option, with which others may tie.
                ids = [written]
                tied = dict.fromkeys([written, *filter(question.accepts, texts)])
                answer = listed((texts[id] for id in tied), "or")
            else:
                ids = list(written)
                answer = join("; ", (texts[id] for id in ids))
            if any(texts[id] != id for id in ids):  # The worksheet has only the texts.
                notes = [f"In a class sheet: {', '.join(ids)}.", *notes]
        case BoardForm():
            answer, notes = question.echo(question.key), ["Any that is as good passes.", *notes]
        case TextForm():
            answer, notes = "", ["Not marked."]
        case CodeForm():
            answer, notes = "", ["Marked by its results. Any code that gives right ones passes."]
        case _:
            assert_never(form)
    return Solution(task, question.working(), answer, notes)


def _other_cases(key: TaskKey) -> list[str]:
    """The key under each right answer to the earlier choices that turn out to change it."""
    questions = key.problem.questions
    ids = list(dict.fromkeys(id for case in key.cases for id in case.scope.problem.chosen))

    def picks(case: Question[Any], among: list[str]) -> tuple[str, ...]:
        chosen = case.scope.problem.chosen
        return tuple(f"{id} is {chosen.get(id, questions[id].key)}" for id in among)

    for id in list(ids):
        others = [other for other in ids if other != id]
        outcomes = {(picks(case, others), case.key) for case in key.cases}
        if len(outcomes) == len({made for made, _ in outcomes}):
            ids = others
    lines = (rich([f"If {listed(picks(x, ids))}: ", x.echo(x.key), "."]) for x in key.cases)
    return list(dict.fromkeys(lines)) if ids else []
