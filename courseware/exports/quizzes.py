"""What Moodle and Canvas share: a question's HTML, and how a form becomes boxes."""

from base64 import b64decode
from collections.abc import Iterable
from fractions import Fraction
from hashlib import sha256

from markupsafe import Markup, escape

from courseware.arithmetic.display import rounded
from courseware.course.background import Recalled
from courseware.course.forms import GridForm, NumberForm, OrderForm
from courseware.course.lesson import Lesson
from courseware.exports.batch import Batch
from courseware.exports.fragments import (
    DrawnFigure,
    decimal,
    draw_unseen,
    joined,
)
from courseware.exports.keys import OptionKey, TaskKey
from courseware.exports.quiz_text import in_bold, line, paragraphs, prose
from courseware.figures import Figure
from courseware.markup.xml import element
from courseware.view.downloads import Download
from courseware.view.handout import OPENING, Handout, PrintedTask

SUFFIXES = {"png": "png", "jpeg": "jpg", "svg+xml": "svg"}
FOUR_DECIMALS = Fraction(5, 10**5)
RESTATED = "What came before, with this question's own numbers. It is not marked here:"
# Quiz systems drop style sheets, and keep attributes.
ASIDE = "border-left:3px solid #bbb;padding-left:1em"


class QuestionText:
    """Writes the parts of one question, in which no figure comes twice."""

    def __init__(self, folder: str, lesson: Lesson) -> None:
        self.folder, self.lesson = folder, lesson
        self.files: dict[str, bytes] = {}  # Data and pictures, which sanitisers strip from a page.
        self._seen: set[DrawnFigure] = set()

    def opening(self, handout: Handout, number: int, recalled: Recalled) -> Markup:
        """All that stands before the prompts: a heading, what is restated, and the intro."""

        def intro(number: int) -> Markup:
            section = handout.sections[number]
            links = joined(map(self._link, section.downloads))
            return prose(section.intro) + self._figures(section.figures) + links

        def restated(number: int) -> Markup:
            tasks = (handout.sections[number].tasks[place] for place in recalled.get(number, ()))
            return joined(self._figures(task.figures) + paragraphs(task.prompt) for task in tasks)

        title = element("h4", line(handout.sections[number].title if number else handout.title))
        if not recalled:
            return title + intro(number)
        before = joined(intro(n) + restated(n) for n in recalled if n != number)
        return joined([title, _aside(before), intro(number), _aside(restated(number))])

    def task(self, task: PrintedTask) -> Markup:
        return self._figures(task.figures) + in_bold(task.prompt)

    def with_links(self, html: str) -> Markup:
        """The HTML with each of the lesson's pictures as a file."""
        html = str(html)
        for address in self.lesson.pictures.values():
            if isinstance(address, str) and f'"{address}"' in html:
                kind, _, encoded = address.removeprefix("data:image/").partition(";base64,")
                name = f"{sha256(encoded.encode()).hexdigest()[:16]}.{SUFFIXES[kind]}"
                self.files[name] = b64decode(encoded)
                html = html.replace(f'"{address}"', f'"{self.folder}/{name}"')
        return Markup(html)

    def _link(self, file: Download) -> Markup:
        # Variants share a folder, and a link is safest in plain letters.
        name = f"{sha256(file.content).hexdigest()[:16]}.{file.name.rpartition('.')[2]}"
        self.files[name] = file.content
        link = element("a", file.name, href=f"{self.folder}/{name}", download=file.name)
        return element("p", f"{file.label}: ", link)

    def _figures(self, figures: Iterable[Figure]) -> Markup:
        parts: list[Markup] = []
        for title, svg, table in draw_unseen(figures, self._seen):
            if svg:
                name = f"{sha256(svg.encode()).hexdigest()[:16]}.svg"
                self.files[name] = svg.encode()
                img = element("img", src=f"{self.folder}/{name}", alt=title, style="max-width:100%")
                parts.append(element("p", element("strong", line(title)), element("br"), img))
            parts.append(table)
        return joined(parts)


def _aside(html: Markup) -> Markup:
    return html and element("blockquote", element("p", element("em", RESTATED)), html, style=ASIDE)


def shared_title(lesson: Lesson, number: int) -> str:
    """A section's title for all variants at once, so without any numbers that it has."""
    if not number:
        return OPENING
    title = lesson.exercises[number - 1].title
    return "…".join(title.wording) if title else "Exercise"


def drop_downs(form: GridForm | OrderForm, key: TaskKey) -> list[tuple[Markup, OptionKey]]:
    """The label and key of each list."""
    if isinstance(form, GridForm):
        labels = (escape(line(column)) for column in form.columns)
        return list(zip(labels, key.columns(), strict=False))
    return [(escape(f"Place {place}"), each) for place, each in enumerate(key.places(), 1)]


def typable(
    batch: Batch, form: NumberForm, key: TaskKey, places: int
) -> tuple[NumberForm, dict[Fraction, Fraction]]:
    """The form and each key's tolerance, widened if no decimal of so many places would pass."""
    numbers = key.numbers()
    if all(abs(rounded(number, places) - number) <= width for number, width in numbers.items()):
        return form, numbers
    cure = f"so the tolerance is widened to {decimal(FOUR_DECIMALS)}"
    batch.note(f"No decimal that can be typed would pass, {cure}.", [key.question.id])
    # To word a relative tolerance anew would tell that the key is small.
    worded = form if form.relative else NumberForm(form.unit, FOUR_DECIMALS)
    return worded, {number: max(width, FOUR_DECIMALS) for number, width in numbers.items()}


def spellings(words: Iterable[str]) -> list[str]:
    """Each word with its spaces and without, since a quiz ignores only those at the ends."""
    return list(dict.fromkeys(x for word in words for x in (word, word.replace(" ", ""))))
