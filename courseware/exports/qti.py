"""The XML of QTI 1.2, in the forms that Canvas itself writes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from courseware.course.forms import Option, PickForm
from courseware.exports.fragments import decimal, joined
from courseware.exports.keys import OptionKey
from courseware.exports.quiz_text import for_quiz, line
from courseware.figures.letters import one_line
from courseware.markup.xml import DECLARATION, element, tags

RESPONSE, WRONG = "response1", "general_incorrect_fb"
FULL_MARKS = element("setvar", "100", action="Set", varname="SCORE")
SCORE = element("decvar", maxvalue=100, minvalue=0, varname="SCORE", vartype="Decimal")
OUTCOMES, OTHERWISE = element("outcomes", SCORE), element("other")


class Marking(NamedTuple):
    """What differs from one type of question to another."""

    type: str
    responses: Markup
    conditions: Markup
    feedback: Markup = Markup()


def item(
    ident: str, title: str, points: Fraction, html: str, marking: Marking, hint: str
) -> Markup:
    """`hint` is the HTML that follows a wrong answer."""
    return element(
        "item",
        _metadata(marking.type, points),
        element("presentation", _html(html), marking.responses),
        element("resprocessing", OUTCOMES, marking.conditions, hint and _shows(OTHERWISE, WRONG)),
        marking.feedback,
        hint and _feedback(WRONG, _html(hint)),
        ident=ident,
        title=one_line(title),
    )


def assessment(ident: str, title: str, lines: Iterable[str]) -> str:
    """The whole document. It is joined once, since each enclosing element would copy it."""
    starts, ends = zip(
        tags("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2"),
        tags("assessment", ident=ident, title=one_line(title)),
        tags("section", ident="root_section"),
        strict=True,
    )
    return "\n".join([DECLARATION, *starts, *lines, *reversed(ends)])


def group(ident: str, title: str, count: int, points: Fraction, items: Iterable[str]) -> list[str]:
    """The lines of a question group, which draws `count` of its items."""
    each = element("selection_extension", element("points_per_item", decimal(points)))
    selection = element("selection", element("selection_number", str(count)), each)
    start, end = tags("section", ident=ident, title=one_line(title))
    return [start, element("selection_ordering", selection), *items, end]


def numerical(tolerances: Mapping[Fraction, Fraction]) -> Marking:
    """Without slips: Canvas imports every numeric condition as a right answer."""
    conditions = []
    for key, tolerance in tolerances.items():
        exact, low, high = map(decimal, (key, key - tolerance, key + tolerance))
        band = element("and", _test("vargte", low), _test("varlte", high))
        conditions.append(_condition(element("or", _test("varequal", exact), band), FULL_MARKS))
    return Marking("numerical_question", _box("Decimal"), joined(conditions))


def short_answer(words: Iterable[str]) -> Marking:
    conditions = (_condition(_test("varequal", one_line(word)), FULL_MARKS) for word in words)
    return Marking("short_answer_question", _box(None), joined(conditions))


def essay() -> Marking:
    return Marking("essay_question", _box(None), _condition(OTHERWISE))


def choice(form: PickForm, key: OptionKey) -> Marking:
    idents = _idents(form.options, 1)
    tests = {id: _test("varequal", ident) for id, ident in idents.items()}
    right = [test for id, test in tests.items() if id in key.right]
    if form.several:
        every = (test if id in key.right else element("not", test) for id, test in tests.items())
        right = [element("and", *every)]
    said = {id: text for id in idents if id not in key.right and (text := key.feedback(id))}
    # Feedback comes first, because a condition that scores is the last one tried.
    conditions = [_shows(tests[id], f"{idents[id]}_fb") for id in said]
    conditions += [_condition(test, FULL_MARKS) for test in right]
    count = "Multiple" if form.several else "Single"
    choices = _choices(form.options, 1, _text)
    return Marking(
        "multiple_answers_question" if form.several else "multiple_choice_question",
        element("response_lid", choices, ident=RESPONSE, rcardinality=count),
        joined(conditions),
        joined(_feedback(f"{idents[id]}_fb", _text(text)) for id, text in said.items()),
    )


def drop_downs(options: tuple[Option, ...], blanks: dict[str, OptionKey]) -> Marking:
    """The question's text holds each [blank]. Canvas imports no feedback on their options."""
    responses, conditions = [], []
    share = element("setvar", f"{100 / len(blanks):.2f}", varname="SCORE", action="Add")
    for place, (blank, key) in enumerate(blanks.items(), 1):
        name = f"response_{blank}"
        choices = _choices(options, place, _plain)  # A drop-down list draws no maths.
        responses.append(element("response_lid", _plain(blank), choices, ident=name))
        right = (ident for id, ident in _idents(options, place).items() if id in key.right)
        conditions += [_condition(_test("varequal", x, name), share, last=False) for x in right]
    return Marking("multiple_dropdowns_question", joined(responses), joined(conditions))


def _idents(options: Sequence[Option], place: int) -> dict[str, str]:
    """By position, so that no id gives a key away."""
    return {option.id: str(1000 * place + index) for index, option in enumerate(options, 1)}


# The caches below hold what recurs from question to question.
@lru_cache(256)
def _metadata(type: str, points: Fraction) -> Markup:
    fields = (
        element("qtimetadatafield", element("fieldlabel", label), element("fieldentry", entry))
        for label, entry in (("question_type", type), ("points_possible", decimal(points)))
    )
    return element("itemmetadata", element("qtimetadata", *fields))


@lru_cache(256)
def _choices(options: tuple[Option, ...], place: int, write: Callable[[str], Markup]) -> Markup:
    idents = _idents(options, place)
    labels = (element("response_label", write(text), ident=idents[id]) for id, text in options)
    return element("render_choice", *labels)


@lru_cache(2)
def _box(type: str | None) -> Markup:
    box = element("render_fib", element("response_label", ident="answer1"), fibtype=type)
    return element("response_str", box, ident=RESPONSE, rcardinality="Single")


@lru_cache(256)
def _shows(test: Markup, feedback: str) -> Markup:
    link = element("displayfeedback", feedbacktype="Response", linkrefid=feedback)
    return _condition(test, link, last=False)


@lru_cache(256)
def _feedback(ident: str, material: Markup) -> Markup:
    return element("itemfeedback", element("flow_mat", material), ident=ident)


@lru_cache(1024)
def _test(name: str, value: str, response: str = RESPONSE) -> Markup:
    return element(name, value, respident=response)


@lru_cache(1024)
def _condition(test: Markup, *then: Markup, last: bool = True) -> Markup:
    goes_on = "No" if last else "Yes"
    return element("respcondition", element("conditionvar", test), *then, continue_=goes_on)


@lru_cache(256)
def _html(html: str) -> Markup:
    text = str(element("div", Markup(html)))
    return element("material", element("mattext", text, texttype="text/html"))


def _text(text: str) -> Markup:
    shown = line(text)
    return _html(for_quiz(shown)) if isinstance(shown, Markup) else _plain(text)


@lru_cache(1024)
def _plain(text: str) -> Markup:
    return element("material", element("mattext", one_line(text), texttype="text/plain"))
