"""Moodle XML: a category for each exercise, with one Cloze question in it for each variant."""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from html import escape
from math import lcm

from courseware.arithmetic.display import plain
from courseware.exports.asks import Ask, Number, Pick, decimal, marks
from courseware.exports.job import Job
from courseware.exports.losses import note_ask, note_quiz, typable
from courseware.exports.markup import Exhibit, for_quiz, linked, paragraphs, prose
from courseware.exports.paper import Paper, Part, common_title, describe, unseen
from courseware.exports.standalone import Stems
from courseware.figures.letters import one_line
from courseware.figures.svg.shapes import escaped

PLACES = 12  # Moodle compares floats, with a slack of 1 part in 10¹⁴.
TRY_LIMIT = 20


def export(job: Job) -> bytes:
    note_quiz(job, "Moodle")
    lesson, stems = job.lesson, Stems(job.lesson)
    job.note(
        "Hints come after tries, not evaluated runs, and only in the behaviour Interactive with "
        f"multiple tries. The working comes after the last try (at most the {TRY_LIMIT}th).",
        job.exercises(lambda exercise: exercise.hints),
    )
    categories: dict[str, list[str]] = {}
    for written in job.each(lambda problem: [*_questions(job, describe(problem), stems)]):
        for category, question in written:
            categories.setdefault(category, []).append(question)
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', "<quiz>"]
    for category, questions in categories.items():
        path = "/".join(["$course$/top", _folder(lesson.title), _folder(category)])
        lines += [f'<question type="category">{_text("category", path)}</question>', *questions]
    return "\n".join([*lines, "</quiz>\n"]).encode()


def _questions(job: Job, paper: Paper, stems: Stems) -> Iterator[tuple[str, str]]:
    """Each question of one variant, after the name of its category."""
    asks = [ask for part in paper.parts[1:] for ask in part.asks]
    # A gap's weight is a whole number. One scale keeps the exercises in proportion.
    scale = lcm(*((ask.weight / len(ask.parts)).denominator for ask in asks if ask.parts))
    if scale > 1:
        job.note(
            "Moodle's default marks are a multiple of the lesson's, to make them whole. "
            "Each category's name gives the lesson's own."
        )
    for ask in asks:
        note_ask(job, "Moodle", ask)
    for number, part in enumerate(paper.parts):
        name = f"{job.lesson.id} {number}, {paper.label}"
        if not number:
            page = _Page(stems, paper, number)
            yield "00 Prediction (no marks)", _prediction(name, page, part.asks[0])
        elif marked := [ask for ask in part.asks if ask.parts]:
            page = _Page(stems, paper, number)
            for ask in marked:
                page.ask(ask)
                page.html += _gaps(job, ask, int(ask.weight * scale / len(ask.parts)))
            worth = marks(sum((ask.weight for ask in marked), Fraction(0)))
            category = f"{number:02} {common_title(job.lesson, number)} ({worth})"
            yield category, page.question("cloze", name, _ladder(paper, part))
        for place, ask in enumerate(part.asks):
            if not ask.parts:
                page = _Page(stems, paper, number, part.asks[:place])
                page.ask(ask)
                rest = "<defaultgrade>0</defaultgrade><responseformat>plain</responseformat>"
                yield f"{number:02} {ask.id} (no marks)", page.question("essay", name, rest)


class _Page:
    """A question's text as it is written, and the pictures that it links to."""

    def __init__(self, stems: Stems, paper: Paper, number: int, earlier: Sequence[Ask] = ()):
        self.files: dict[str, str] = {}
        self.seen: set[Exhibit] = set()
        self.html = _inert(stems.write(paper, number, self._show, self.seen, earlier))

    def _show(self, shown: Exhibit) -> str:
        return linked(shown, "@@PLUGINFILE@@", self.files)

    def ask(self, ask: Ask) -> None:
        figures = "".join(map(self._show, unseen(ask.exhibits, self.seen)))
        self.html += _inert(f"{figures}<p><strong>{escaped(ask.prompt)}</strong></p>")

    def question(self, kind: str, name: str, rest: str) -> str:
        files = "".join(
            f'<file name="{file}" path="/" encoding="base64">{b64encode(svg.encode()).decode()}'
            "</file>"
            for file, svg in self.files.items()
        )
        text = _html("questiontext", self.html, files)
        return f'<question type="{kind}">{_text("name", _plain(name))}{text}{rest}</question>'


def _prediction(name: str, page: _Page, ask: Ask) -> str:
    """Every option is right: a prediction is never wrong, and its outcome is not to be shown."""
    page.ask(ask)
    answers = (
        _html("answer", _inert(escaped(text)), attributes=' fraction="100"')
        for pick in ask.parts
        if isinstance(pick, Pick)
        for text in pick.options.values()
    )
    settings = (
        "<defaultgrade>0</defaultgrade><penalty>0</penalty><single>true</single>"
        "<shuffleanswers>false</shuffleanswers><answernumbering>none</answernumbering>"
    )
    return page.question("multichoice", name, settings + "".join(answers))


def _gaps(job: Job, ask: Ask, weight: int) -> str:
    html = ""
    for part in ask.parts:
        if isinstance(part, Number):
            part = typable(job, ask, part, PLACES)
            gap = f"{{{weight}:NUMERICAL:{'~'.join(_bands(part))}}}"
            html += f"<p>{gap} {_inert(escaped(f'A number, {part.form}.'))}</p>"
        else:
            kind = (
                "MULTIRESPONSE"
                if part.several
                else "MULTICHOICE"
                if part.label
                else "MULTICHOICE_V"
            )
            label = part.label and _inert(f"{escaped(part.label)}: ")
            html += f"<div>{label}{{{weight}:{kind}:{'~'.join(_options(part))}}}</div>"
    return html


def _bands(number: Number) -> Iterator[str]:
    """The first match wins, and no slip's band touches a right one."""
    yield from (f"={decimal(key)}:{decimal(number.tolerance)}" for key in number.keys)
    for value, feedback in number.slips():
        if band := _slip_band(value, number.tolerance, *number.keys):
            yield f"%0%{band}#{_in_gap(feedback)}"


@lru_cache(4096)  # Numbers for pencil work recur from variant to variant.
def _slip_band(value: Fraction, tolerance: Fraction, *keys: Fraction) -> str:
    room = min(abs(value - key) for key in keys) - tolerance
    if room <= 0:
        return ""
    width = min(tolerance or room / 100, room / 2, abs(value) / 12)
    return f"{plain(value, 9)}:{plain(width, 3)}"


def _options(pick: Pick) -> Iterator[str]:
    for id, text in pick.options.items():
        if id in pick.right:
            yield f"={_in_gap(text)}"
        else:
            why = pick.why(id)
            yield f"%{-100 if pick.several else 0}%{_in_gap(text)}{why and '#' + _in_gap(why)}"


def _ladder(paper: Paper, part: Part) -> str:
    """A hint follows each try but the last, and general feedback follows that."""
    rungs = part.exercise.hints if part.exercise else []
    tries = min(max((rung.after + (not rung.answer) for rung in rungs), default=1), TRY_LIMIT)
    questions = [(r.after, prose(paper.problem.text(r.question))) for r in rungs if not r.answer]
    hints = []
    for tried in range(1, max(tries, 1 + bool(questions))):
        due = "".join(html for after, html in questions if after <= tried or tried >= tries - 1)
        hints.append(_html("hint", _inert(due or "<p>Try again.</p>"), "<shownumcorrect/>"))
    working = ""
    for ask in part.asks if any(rung.answer for rung in rungs) else ():
        if ask.parts:
            steps = paragraphs(*ask.question.solution())
            working += _inert(f"<p><strong>{escaped(ask.prompt)}</strong></p>{steps}")
    return f"{_html('generalfeedback', working)}<penalty>0</penalty>{''.join(hints)}"


def _folder(name: str) -> str:
    return _plain(name).replace("/", "∕")


def _plain(name: str) -> str:
    """Moodle strips from a name whatever looks like a tag."""
    return one_line(name).replace("<", "‹").replace(">", "›")


def _inert(html: str) -> str:
    """No brace opens a gap, and no filter makes a link or an emoticon of (y) or 8-)."""
    html = for_quiz(html).replace("{", "&#123;").replace("}", "&#125;")
    return f'<span class="nolink">{html}</span>'


@lru_cache(1024)
def _in_gap(text: str) -> str:
    """A gap's entities are decoded once, and what is left is shown as HTML."""
    html = for_quiz(escape(one_line(text), quote=False))
    # With its bracket or colon as an entity, nothing is taken for an emoticon either.
    html = re.sub(r"[{}~#\\]|(?<=[-:;^])[()]|\((?=\w\))", lambda m: f"&#{ord(m[0])};", html)
    return html.replace("&", "&amp;").replace("#", "\\#")


def _text(tag: str, text: str) -> str:
    return f"<{tag}><text>{escape(text, quote=False)}</text></{tag}>"


def _html(tag: str, html: str, rest: str = "", attributes: str = "") -> str:
    data = html.replace("]]>", "]]&gt;")
    return f'<{tag}{attributes} format="html"><text><![CDATA[{data}]]></text>{rest}</{tag}>'
