"""A QTI 1.2 package for Canvas: one quiz, whose question groups draw the variants."""

from collections.abc import Iterator
from fractions import Fraction
from hashlib import sha256
from itertools import groupby
from typing import NamedTuple

from courseware.course.problem import Problem
from courseware.exports import qti
from courseware.exports.archive import zipped
from courseware.exports.asks import Ask, Number, Pick, decimal
from courseware.exports.job import Job
from courseware.exports.losses import note_ask, note_quiz, typable
from courseware.exports.markup import Exhibit, for_quiz, linked, paragraphs, prose
from courseware.exports.paper import Paper, common_title, describe, unseen
from courseware.exports.qti import tag
from courseware.exports.standalone import Stems
from courseware.figures.svg.shapes import escaped

PLACES = 4  # All that a classic quiz keeps of a typed number.
TEXT_LIMIT = 16 * 1024  # Canvas replaces a longer question with an apology.
IMAGES = "images"


class Slot(NamedTuple):
    """One task's place in the quiz."""

    exercise: int
    id: str
    points: Fraction


def export(job: Job) -> bytes:
    _note(job)
    lesson, stems = job.lesson, Stems(job.lesson)
    # Importing again replaces the quiz of the same id, so other variants get another.
    ident = "q" + sha256(repr([lesson.id, *job.variants]).encode()).hexdigest()[:16]
    slots: dict[Slot, list[str]] = {}
    pictures: dict[str, str] = {}
    places = {variant: place for place, variant in enumerate(job.variants, 1)}

    def write(problem: Problem) -> tuple[list[tuple[Slot, str]], dict[str, str]]:
        drawn: dict[str, str] = {}
        prefix = f"{ident}_{places[problem.variant]}"
        return [*_items(job, describe(problem), stems, prefix, drawn)], drawn

    for written, drawn in job.each(write):
        pictures |= drawn
        for slot, item in written:
            slots.setdefault(slot, []).append(item)
    root = tag("section", "\n".join(["", *_groups(job, ident, slots), ""]), ident="root_section")
    quiz = tag("assessment", root, ident=ident, title=lesson.title)
    documents = {
        "imsmanifest.xml": _manifest(ident, pictures),
        f"{ident}/{ident}.xml": tag(
            "questestinterop", quiz, xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
        ),
        f"{ident}/assessment_meta.xml": _settings(job, ident, sum(slot.points for slot in slots)),
    }
    files = {name: qti.DECLARATION + xml for name, xml in documents.items()}
    return zipped(files | {f"{IMAGES}/{name}": svg for name, svg in pictures.items()})


def _groups(job: Job, ident: str, slots: dict[Slot, list[str]]) -> Iterator[str]:
    # A group draws its questions blindly, so with variants to draw from it can hold only one task.
    one_each = len(job.variants) > 1
    runs = groupby(slots, lambda slot: slot if one_each else (slot.exercise, slot.points))
    for number, (_, run) in enumerate(runs):
        first, *_ = members = list(run)
        title = f"{first.exercise}. {common_title(job.lesson, first.exercise)}"
        if sum(slot.exercise == first.exercise for slot in slots) > len(members):
            title += f": {', '.join(slot.id for slot in members)}"
        items = (item for slot in members for item in slots[slot])
        yield qti.group(f"{ident}_group{number}", title, len(members), decimal(first.points), items)


def _note(job: Job) -> None:
    note_quiz(job, "Canvas")
    job.note(
        "A Canvas question holds one task, so each task has a group of its own, and draws its "
        "own variant. It restates all that it needs."
        if len(job.variants) > 1
        else "Canvas shuffles the tasks in a group. Each restates all that it needs.",
        job.exercises(lambda exercise: len(exercise.tasks) > 1),
    )
    job.note(
        "Canvas has no ladder. The hints are shown after any wrong answer, and the working is not.",
        job.exercises(lambda exercise: exercise.hints),
    )
    job.note(
        "Slips get no feedback of their own. A classic quiz rounds what is typed to four "
        "decimals, so a fifth can carry an answer across the edge of the tolerance.",
        (task.id for task in job.lesson.tasks if task.kind == "number"),
    )


def _items(
    job: Job, paper: Paper, stems: Stems, prefix: str, pictures: dict[str, str]
) -> Iterator[tuple[Slot, str]]:
    def show(shown: Exhibit) -> str:
        return linked(shown, f"%24IMS-CC-FILEBASE%24/{IMAGES}", pictures)

    for number, part in enumerate(paper.parts):
        rungs = part.exercise.hints if part.exercise else []
        hint = for_quiz("".join(prose(paper.problem.text(rung.question)) for rung in rungs))
        for place, ask in enumerate(part.asks):
            seen: set[Exhibit] = set()
            html = stems.write(paper, number, show, seen, part.asks[:place])
            html += "".join(map(show, unseen(ask.exhibits, seen)))
            html += f"<p><strong>{escaped(ask.prompt)}</strong></p>"
            html, body = _body(job, ask, for_quiz(html), scored=number > 0)
            if len(html) > TEXT_LIMIT:
                message = (
                    f"With its tables, this question is over Canvas's limit of {TEXT_LIMIT:,} "
                    "characters. Show fewer figures or rows, or choose another target."
                )
                raise ask.question.scope.error(ask.question.task, message)
            points = ask.weight if number and ask.parts else Fraction(0)
            ident, title = f"{prefix}_{number}_{place}", f"{ask.id}, {paper.label}"
            item = qti.item(ident, title, decimal(points), html, body, hint if ask.parts else "")
            yield Slot(number, ask.id, points), item


def _body(job: Job, ask: Ask, html: str, scored: bool) -> tuple[str, qti.Body]:
    """The question's text with its form of answer, and how that is marked."""
    if scored:
        note_ask(job, "Canvas", ask)
    match ask.parts:
        case []:
            return html, qti.essay()
        case [Number() as number]:
            number = typable(job, ask, number, PLACES)
            form = paragraphs(f"A number with at most four decimals, {number.form}.")
            return html + for_quiz(form), qti.numerical(number)
        case [Pick(label="") as pick]:
            # A prediction is never wrong, and its outcome is not to be shown.
            right = pick.right if scored else frozenset(pick.options)
            return html, qti.choice(pick._replace(right=right))
    picks = [part for part in ask.parts if isinstance(part, Pick)]
    html = _no_blanks(html)
    for pick, blank in zip(picks, qti.blanks(picks), strict=True):
        html += f"<p>{_no_blanks(for_quiz(escaped(pick.label)))}: [{blank}]</p>"
    return html, qti.dropdowns(picks)


def _no_blanks(html: str) -> str:
    """With an invisible joiner after each bracket, R[t] cannot be taken for a blank."""
    return html.replace("[", "[\u2060")


def _settings(job: Job, ident: str, points: Fraction | int) -> str:
    settings = {
        "title": escaped(job.lesson.title),
        "description": escaped(paragraphs(job.lesson.summary)),
        "quiz_type": "assignment",
        "points_possible": decimal(Fraction(points)),
        "shuffle_answers": "false",
        "scoring_policy": "keep_highest",
        "allowed_attempts": "1",
        "show_correct_answers": "false",
        "available": "false",
    }
    fields = (tag(name, value) for name, value in settings.items())
    return tag("quiz", *fields, identifier=ident, xmlns="http://canvas.instructure.com/xsd/cccv1p0")


def _manifest(ident: str, pictures: dict[str, str]) -> str:
    def resource(name: str, kind: str, path: str) -> str:
        return tag("resource", tag("file", href=path), identifier=name, type=kind, href=path)

    quiz = tag("file", href=f"{ident}/{ident}.xml"), tag("dependency", identifierref=f"{ident}_m")
    settings = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
    resources = (
        tag("resource", *quiz, identifier=ident, type="imsqti_xmlv1p2"),
        resource(f"{ident}_m", settings, f"{ident}/assessment_meta.xml"),
        *(resource(f"p{name[:-4]}", "webcontent", f"{IMAGES}/{name}") for name in pictures),
    )
    return tag(
        "manifest",
        tag("metadata", tag("schema", "IMS Content"), tag("schemaversion", "1.1.3")),
        tag("organizations"),
        tag("resources", *resources),
        identifier=f"{ident}_manifest",
        xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1",
    )
