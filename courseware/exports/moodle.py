"""Moodle XML: a category for each exercise, with one Cloze question in it for each variant."""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from html import escape
from math import lcm
from typing import NamedTuple, assert_never

from markupsafe import Markup

from courseware.arithmetic.display import plain
from courseware.course.background import Background
from courseware.course.forms import (
    BoardForm,
    CodeForm,
    GridForm,
    NumberForm,
    Option,
    OrderForm,
    PickForm,
    TextForm,
    WordForm,
)
from courseware.course.lesson import Exercise
from courseware.course.problem import Problem
from courseware.exports.batch import Batch
from courseware.exports.fragments import decimal, joined, marks, variant_label
from courseware.exports.keys import OptionKey, TaskKey
from courseware.exports.notes import note_quiz, note_task
from courseware.exports.quiz_text import (
    for_quiz,
    in_bold,
    line,
    paragraphs,
    prose,
    with_maths,
    without_maths,
)
from courseware.exports.quizzes import (
    QuestionText,
    drop_downs,
    shared_title,
    spellings,
    typable,
)
from courseware.figures.letters import one_line
from courseware.markup.xml import DECLARATION, element, tags
from courseware.view.handout import PrintedTask

PLACES = 12  # Moodle compares floats, with a slack of 1 part in 10¹⁴.
TRY_LIMIT = 20
PICTURES = "@@PLUGINFILE@@"
NO_HINT = "Check each answer against the numbers on show. The working follows the last try."
ESSAY = element("defaultgrade", "0") + element("responseformat", "plain")
MONOSPACED = element("responseformat", "monospaced")


class Gap(NamedTuple):
    kind: str
    answers: list[str]
    before: Markup = Markup()
    after: Markup = Markup()

    def html(self, weight: int) -> Markup:
        gap = Markup(f"{{{weight}:{self.kind}:{'~'.join(self.answers)}}}")
        return element("div", self.before, gap, self.after)


def export(batch: Batch) -> bytes:
    note_quiz(batch, "Moodle")
    batch.note(
        "Set the quiz's behaviour to Adaptive mode, in which feedback and hints follow each wrong "
        "try. Interactive with multiple tries hides the feedback on numbers and drop-down lists."
    )
    batch.note_exercises(
        "A wrong answer that no slip explains gets the hints at once, and the working comes at "
        "the end.",
        lambda exercise: exercise.all_hints,
    )
    background = Background(batch.lesson)
    categories: dict[str, list[str]] = {}
    for written in batch.map(lambda problem: [*_questions(batch, problem, background)]):
        for category, question in written:
            categories.setdefault(category, []).append(question)
    lines: list[str] = []
    for category, questions in categories.items():
        # A path that began with $course$ could send the questions to another bank.
        folders = (_name(each).replace("/", "∕") for each in ("top", batch.lesson.title, category))
        path = element("category", element("text", "/".join(folders)))
        lines += [element("question", path, type="category"), *questions]
    start, end = tags("quiz")
    return "\n".join([DECLARATION.strip(), start, *lines, end, ""]).encode()


def _questions(batch: Batch, problem: Problem, background: Background) -> Iterator[tuple[str, str]]:
    """Each question of one variant, after the name of its category."""
    lesson, handout = batch.lesson, batch.handout(problem)
    gaps: dict[str, list[Gap]] = {}
    shares: dict[str, Fraction] = {}  # The marks for each of a task's gaps.
    for exercise, section in zip(lesson.exercises, handout.exercises, strict=True):
        for task, written in zip(section.tasks, exercise.tasks, strict=True):
            rungs = [*written.hints, *exercise.hints]
            hints = _in_gap(joined(prose(problem.text(rung.question)) for rung in rungs))
            gaps[task.id] = _gaps(batch, task, TaskKey(problem, task.id), hints)
            if task.weight:
                shares[task.id] = task.weight / max(len(gaps[task.id]), 1)
    # A gap's weight is a whole number. One scale keeps the exercises in proportion.
    if (scale := lcm(*(share.denominator for share in shares.values()))) > 1:
        batch.note(
            "Moodle's default marks are a multiple of the lesson's, to make them whole. "
            "Each category's name gives the lesson's own."
        )

    def question(number: int, places: list[int], kind: str, settings: Markup) -> Markup:
        text = QuestionText(PICTURES, lesson)

        def shown(html: Markup) -> Markup:
            return text.with_links(_inert(html))

        parts = [shown(text.opening(handout, number, background.of(number, places)))]
        for task in (handout.sections[number].tasks[place] for place in places):
            parts.append(shown(text.task(task)))
            if isinstance(task.form, CodeForm):
                parts.append(shown(paragraphs(task.form.as_essay)))
            elif task.weight:
                parts += [gap.html(int(shares[task.id] * scale)) for gap in gaps[task.id]]
            elif isinstance(task.form, PickForm):
                options = (element("li", line(option.text)) for option in task.form.options)
                parts.append(shown(element("ul", *options) + paragraphs("Type your choice.")))
        files = (
            element("file", b64encode(file).decode(), name=name, path="/", encoding="base64")
            for name, file in text.files.items()
        )
        title = _name(f"{lesson.id} {number}, {variant_label(handout.variant)}")
        body = _html("questiontext", joined(parts), *files)
        return element(
            "question", element("name", element("text", title)), body, settings, type=kind
        )

    if lesson.prediction:  # An essay, since Moodle calls each option of a choice right or wrong.
        yield "00 Prediction (no marks)", question(0, [0], "essay", ESSAY)
    for number, section in enumerate(handout.exercises, 1):
        tasks = enumerate(section.tasks)
        if marked := {place: task for place, task in tasks if task.weight and gaps[task.id]}:
            worth = marks(Fraction(sum(task.weight or 0 for task in marked.values())))
            ladder = _ladder(problem, lesson.exercises[number - 1])
            category = f"{number:02} {shared_title(lesson, number)} ({worth})"
            yield category, question(number, [*marked], "cloze", ladder)
        for place, task in enumerate(section.tasks):
            if place not in marked and task.weight:
                grade = element("defaultgrade", str(task.weight * scale))
                category = f"{number:02} {task.id} ({marks(task.weight)}, marked by hand)"
                yield category, question(number, [place], "essay", grade + MONOSPACED)
            elif place not in marked:
                yield f"{number:02} {task.id} (no marks)", question(number, [place], "essay", ESSAY)


def _gaps(batch: Batch, task: PrintedTask, key: TaskKey, hints: str) -> list[Gap]:
    """Adaptive mode shows no <hint>, so `hints` is the feedback where there is no other."""
    note_task(batch, "Moodle", task, key)
    match form := task.form:
        case NumberForm():
            form, numbers = typable(batch, form, key, PLACES)
            instructions = _inert(element("span", one_line(f" A number, {form.precision}.")))
            return [Gap("NUMERICAL", [*_bands(key, numbers, hints)], after=instructions)]
        case WordForm():
            return [Gap("SHORTANSWER", [*_words(key, hints)])]
        case PickForm():
            kind = "MULTIRESPONSE" if form.several else "MULTICHOICE_V"
            # Where no option has a percentage but 0, Moodle makes a wrong tick cancel a right one.
            wrong = -100 if form.several and not task.part_credit else 0
            return [Gap(kind, [*_options(form.options, key.pick(form), hints, wrong)])]
        case GridForm() | OrderForm():
            plain_options = [Option(id, str(text)) for id, text in form.options]  # For a <select>.
            return [
                Gap("MULTICHOICE", [*_options(plain_options, each, hints)], _inert(label + ": "))
                for label, each in drop_downs(form, key)
            ]
        case BoardForm(board):
            choice, pick = key.as_choice()
            label = _inert(paragraphs(board.among_choices))
            return [Gap("MULTICHOICE_V", [*_options(choice.options, pick, hints)], label)]
        case TextForm() | CodeForm():
            return []
    assert_never(form)


def _bands(key: TaskKey, numbers: dict[Fraction, Fraction], hints: str) -> Iterator[str]:
    """The first match wins, and no slip's band touches a right one."""
    yield from (f"={decimal(number)}:{decimal(width)}" for number, width in numbers.items())
    tolerance = max(numbers.values())
    for value, feedback in key.slips().items():
        if band := _slip_band(value, tolerance, *numbers):
            yield f"%0%{band}#{_text_in_gap(feedback)}"
    if hints:
        yield f"%0%0:1e99#{hints}"  # Any other number. Moodle would import * with no tolerance.


@lru_cache(4096)  # Numbers for pencil work recur from variant to variant.
def _slip_band(value: Fraction, tolerance: Fraction, *keys: Fraction) -> str:
    room = min(abs(value - key) for key in keys) - tolerance
    if room <= 0:
        return ""
    width = min(tolerance or room / 100, room / 2, abs(value) / 12)
    return f"{plain(value, 9)}:{plain(width, 3)}"


def _words(key: TaskKey, hints: str) -> Iterator[str]:
    """The first match wins."""
    yield from (f"={_literal(word)}" for word in spellings(key.words()))
    for slip, wrong in key.question.slips:
        yield from (f"%0%{_literal(x)}#{_text_in_gap(slip.feedback)}" for x in spellings([wrong]))
    if hints:
        yield f"%0%*#{hints}"


def _literal(word: str) -> str:
    """Its entities are decoded once, and then it is matched with * as a wildcard."""
    escaped = one_line(word).replace("*", "\\*")
    return re.sub(r"[{}~#\\&<>]", lambda found: f"&#{ord(found[0])};", escaped)


def _options(
    options: Sequence[Option], key: OptionKey, hints: str, wrong_percent: int = 0
) -> Iterator[str]:
    for id, text in options:
        if id in key.right:
            yield f"={_text_in_gap(text)}"
        else:
            feedback = _text_in_gap(key.feedback(id)) or hints
            yield f"%{wrong_percent}%{_text_in_gap(text)}{feedback and '#' + feedback}"


def _ladder(problem: Problem, exercise: Exercise) -> Markup:
    """The working, and for Interactive with multiple tries a hint after each try but the last."""
    rungs = exercise.all_hints
    tries = min(max((rung.after + (not rung.answer) for rung in rungs), default=1), TRY_LIMIT)
    questions = [(x.after, prose(problem.text(x.question))) for x in rungs if not x.answer]
    hints = []
    for tried in range(1, max(tries, 2 if questions else 1)):
        due = [html for after, html in questions if after <= tried or tried >= tries - 1]
        hint = joined(due or [html for _, html in questions[:1]]) or paragraphs(NO_HINT)
        hints.append(_html("hint", _inert(hint), element("shownumcorrect")))
    solved = (
        problem.questions[task.id]
        for task in exercise.tasks
        if task.graded and any(rung.answer for rung in [*task.hints, *exercise.hints])
    )
    working = joined(in_bold(each.prompt) + paragraphs(*each.solution()) for each in solved)
    return joined([_html("generalfeedback", _inert(working)), element("penalty", "0"), *hints])


def _name(text: str) -> str:
    """Moodle strips from a name whatever looks like a tag."""
    return one_line(text).replace("<", "‹").replace(">", "›")


@lru_cache(256)
def _inert(html: Markup) -> Markup:
    """HTML in which no brace opens a gap, and no filter makes a link or an emoticon of (y)."""
    text = for_quiz(html).replace("{", "&#123;").replace("}", "&#125;")
    return html and element("span", Markup(text), class_="nolink")


@lru_cache(256)
def _in_gap(html: Markup) -> str:
    """A gap's entities are decoded once, and what is left is shown as HTML."""
    # With its bracket or colon as an entity, nothing is taken for an emoticon either.
    special = r"[{}~#\\]|(?<=[-:;^])(?<!&bsol;)[()]|\((?=\w\))"
    text = re.sub(special, lambda found: f"&#{ord(found[0])};", without_maths(html))
    return with_maths(text).replace("&", "&amp;").replace("#", "\\#")


@lru_cache(1024, typed=True)
def _text_in_gap(text: str) -> str:
    shown = line(text)
    return _in_gap(shown if isinstance(shown, Markup) else Markup(escape(shown, quote=False)))


def _html(tag: str, html: Markup, *rest: Markup) -> Markup:
    return element(tag, element("text", str(html)), *rest, format="html")
