"""A QTI 1.2 package for Canvas: one quiz, whose question groups draw the variants."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from hashlib import sha256
from itertools import groupby
from typing import NamedTuple, assert_never

from markupsafe import Markup

from courseware.course.background import Background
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
from courseware.exports import qti
from courseware.exports.archive import zipped
from courseware.exports.batch import Batch
from courseware.exports.fragments import decimal, joined, variant_label
from courseware.exports.keys import OptionKey, TaskKey
from courseware.exports.notes import note_quiz, note_task
from courseware.exports.quiz_text import for_quiz, paragraphs, prose
from courseware.exports.quizzes import (
    QuestionText,
    drop_downs,
    shared_title,
    spellings,
    typable,
)
from courseware.figures.letters import one_line
from courseware.markup.xml import DECLARATION, element
from courseware.view.tasks import Task

PLACES = 4  # All that a classic quiz keeps of a typed number.
TEXT_LIMIT = 16 * 1024  # Canvas replaces a longer question with an apology.
ATTEMPTS = 3  # Canvas shows feedback only between attempts.
IMAGES = "images"
TOO_LONG = (
    f"With its tables, this question is over Canvas's limit of {TEXT_LIMIT:,} characters. "
    "Show fewer figures or rows, or choose another target."
)


class Slot(NamedTuple):
    """One task's place in the quiz."""

    section: int
    id: str
    points: Fraction


def export(batch: Batch) -> bytes:
    _note(batch)
    lesson, background = batch.lesson, Background(batch.lesson)
    # Importing again replaces the quiz of the same id, so other variants get another.
    ident = "q" + sha256(repr([lesson.id, *batch.variants]).encode()).hexdigest()[:16]
    prefixes = {variant: f"{ident}_{place}" for place, variant in enumerate(batch.variants, 1)}
    slots: dict[Slot, list[Markup]] = {}
    attached: dict[str, bytes] = {}
    for items in batch.map(lambda x: [*_items(batch, x, background, prefixes[x.variant])]):
        for slot, item, linked in items:
            slots.setdefault(slot, []).append(item)
            attached |= linked
    files = {
        "imsmanifest.xml": f"{DECLARATION}{_manifest(ident, attached)}",
        f"{ident}/{ident}.xml": qti.assessment(ident, lesson.title, _groups(batch, ident, slots)),
        f"{ident}/assessment_meta.xml": f"{DECLARATION}{_settings(batch, ident, slots)}",
    }
    return zipped({**files, **{f"{IMAGES}/{name}": file for name, file in attached.items()}})


def _note(batch: Batch) -> None:
    note_quiz(batch, "Canvas")
    batch.note(
        f"Feedback comes between attempts, so the quiz allows {ATTEMPTS} and keeps the highest."
    )
    batch.note_exercises(
        "A Canvas question holds one task, so each task has a group of its own, and draws its "
        "own variant. It restates what its key builds on."
        if len(batch.variants) > 1
        else "Canvas shuffles the tasks in a group. Each restates what its key builds on.",
        lambda exercise: len(exercise.tasks) > 1,
    )
    batch.note_exercises(
        "Canvas has no ladder. The hints are shown after any wrong answer, and the working is not.",
        lambda exercise: exercise.all_hints,
    )


def _groups(batch: Batch, ident: str, slots: dict[Slot, list[Markup]]) -> Iterator[str]:
    # A group draws its questions blindly, so with variants to draw from it can hold only one task.
    one_each = len(batch.variants) > 1
    runs = groupby(slots, lambda slot: slot if one_each else (slot.section, slot.points))
    for number, (_, run) in enumerate(runs):
        (section, _, points), *_ = members = list(run)
        title = f"{section}. {shared_title(batch.lesson, section)}"
        if section and len(batch.lesson.exercises[section - 1].tasks) > len(members):
            title += f": {', '.join(slot.id for slot in members)}"
        items = (item for slot in members for item in slots[slot])
        yield from qti.group(f"{ident}_group{number}", title, len(members), points, items)


def _items(
    batch: Batch, problem: Problem, background: Background, prefix: str
) -> Iterator[tuple[Slot, Markup, dict[str, bytes]]]:
    """Each question of one variant, with the files that it links to."""
    lesson, handout = batch.lesson, batch.handout(problem)
    for number, section in enumerate(handout.sections):
        shared = lesson.exercises[number - 1].hints if number else []
        for place, task in enumerate(section.tasks):
            part = lesson.exercises[number - 1].tasks[place] if number else lesson.prediction
            assert part
            rungs = [*part.hints, *shared]
            hints = for_quiz(joined(prose(problem.text(rung.question)) for rung in rungs))
            text = QuestionText(f"%24IMS-CC-FILEBASE%24/{IMAGES}", lesson)
            start = text.opening(handout, number, background.of(number, [place])) + text.task(task)
            if number:
                html, marking = _marked(batch, task, TaskKey(problem, task.id), start)
            else:
                assert isinstance(task.form, PickForm)
                html, marking = _prediction(task.form, start)
            if len(text.with_links(html)) > TEXT_LIMIT:
                raise problem.scope.error(part, TOO_LONG)
            ident, points = f"{prefix}_{number}_{place}", task.weight or Fraction(0)
            title = f"{task.id}, {variant_label(handout.variant)}"
            item = qti.item(ident, title, points, html, marking, hints if points else "")
            yield Slot(number, task.id, points), text.with_links(item), text.files


def _prediction(form: PickForm, start: Markup) -> tuple[str, qti.Marking]:
    """Canvas flags a wrong option, and the quiz's settings keep it from flagging right ones."""
    key = OptionKey(frozenset(option.id for option in form.options), lambda _: "")
    html = start + paragraphs("A prediction is not marked right or wrong: any option is taken.")
    return for_quiz(html), qti.choice(form, key)


def _marked(batch: Batch, task: Task, key: TaskKey, start: Markup) -> tuple[str, qti.Marking]:
    """The question's HTML, ending with what its form needs, and how the answer is marked."""
    note_task(batch, "Canvas", task, key)
    match form := task.form:
        case NumberForm():
            batch.note(
                "Slips get no feedback of their own. A classic quiz rounds what is typed to four "
                "decimals, so a fifth can carry an answer across the edge of the tolerance.",
                [task.id],
            )
            form, numbers = typable(batch, form, key, PLACES)
            html = start + paragraphs(f"A number with at most four decimals, {form.precision}.")
            return for_quiz(html), qti.numerical(numbers)
        case WordForm():
            batch.note(
                "Slips get no feedback of their own.", [task.id] if key.question.slips else []
            )
            return for_quiz(start), qti.short_answer(spellings(key.words()))
        case PickForm():
            return for_quiz(start), qti.choice(form, key.pick(form))
        case GridForm() | OrderForm():
            batch.note(
                "Canvas imports no feedback on the options of a drop-down list. A wrong answer "
                "gets only the hints.",
                [task.id],
            )
            parts, blanks = [_without_blanks(start)], {}
            for place, (label, each) in enumerate(drop_downs(form, key), 1):
                blanks[f"part{place}"] = each
                parts.append(element("p", _without_blanks(label), f": [part{place}]"))
            return for_quiz(joined(parts)), qti.drop_downs(form.options, blanks)
        case BoardForm(board):
            return for_quiz(start + paragraphs(board.among_choices)), qti.choice(*key.as_choice())
        case TextForm():
            return for_quiz(start), qti.essay()
        case CodeForm():
            return for_quiz(start + paragraphs(form.as_essay)), qti.essay()
    assert_never(form)


def _without_blanks(html: Markup) -> Markup:
    """With an invisible joiner after each bracket, R[t] cannot be taken for a blank."""
    return html.replace("[", "[\u2060")


def _settings(batch: Batch, ident: str, slots: Iterable[Slot]) -> Markup:
    settings = {
        "title": one_line(batch.lesson.title),
        "description": str(paragraphs(batch.lesson.summary)),
        "quiz_type": "assignment",
        "points_possible": decimal(sum((slot.points for slot in slots), Fraction(0))),
        "shuffle_answers": "false",
        "scoring_policy": "keep_highest",
        "allowed_attempts": str(ATTEMPTS),
        "show_correct_answers": "false",
        "available": "false",
    }
    namespace = "http://canvas.instructure.com/xsd/cccv1p0"
    return element(
        "quiz", *map(element, settings, settings.values()), identifier=ident, xmlns=namespace
    )


def _manifest(ident: str, attached: Iterable[str]) -> Markup:
    def resource(name: str, kind: str, path: str) -> Markup:
        return element(
            "resource", element("file", href=path), identifier=name, type=kind, href=path
        )

    quiz = element("file", href=f"{ident}/{ident}.xml")
    needs = element("dependency", identifierref=f"{ident}_m")
    settings = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
    resources = (
        element("resource", quiz, needs, identifier=ident, type="imsqti_xmlv1p2"),
        resource(f"{ident}_m", settings, f"{ident}/assessment_meta.xml"),
        *(resource(f"p{name[:-4]}", "webcontent", f"{IMAGES}/{name}") for name in attached),
    )
    return element(
        "manifest",
        element("metadata", element("schema", "IMS Content"), element("schemaversion", "1.1.3")),
        element("organizations"),
        element("resources", *resources),
        identifier=f"{ident}_manifest",
        xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1",
    )
