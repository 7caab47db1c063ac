"""The XML of QTI 1.2, in the forms that Canvas itself writes."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from html import escape
from typing import NamedTuple

from courseware.exports.asks import Number, Pick, decimal
from courseware.figures.letters import one_line
from courseware.figures.svg.shapes import escaped

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
FULL = '<setvar action="Set" varname="SCORE">100</setvar>'


class Body(NamedTuple):
    """What differs from one type of question to another."""

    type: str
    responses: str
    conditions: str
    feedback: str = ""


def tag(name: str, *inner: str, **attributes: str) -> str:
    return f"<{name}{_attributes(*attributes.items())}>{''.join(inner)}</{name}>"


@lru_cache(1024)  # Every question repeats the same few.
def _attributes(*pairs: tuple[str, str]) -> str:
    return "".join([f' {key}="{escaped(value)}"' for key, value in pairs])


def item(ident: str, title: str, points: str, html: str, body: Body, hint: str = "") -> str:
    fields = {"question_type": body.type, "points_possible": points}
    metadata = (
        tag("qtimetadatafield", tag("fieldlabel", label), tag("fieldentry", entry))
        for label, entry in fields.items()
    )
    score = '<decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/>'
    otherwise = hint and _condition("<other/>", _shows("general_incorrect_fb"), goes_on=True)
    return tag(
        "item",
        tag("itemmetadata", tag("qtimetadata", *metadata)),
        tag("presentation", _html(html), body.responses),
        tag("resprocessing", tag("outcomes", score), body.conditions, otherwise),
        body.feedback,
        hint and _feedback("general_incorrect_fb", _html(hint)),
        ident=ident,
        title=title,
    )


def group(ident: str, title: str, pick: int, points: str, items: Iterable[str]) -> str:
    each = tag("selection_extension", tag("points_per_item", points))
    selection = tag("selection", tag("selection_number", str(pick)), each)
    lines = "\n".join(["", *items, ""])
    return tag("section", tag("selection_ordering", selection), lines, ident=ident, title=title)


def numerical(number: Number) -> Body:
    """Without slips: Canvas imports every numeric condition as a right answer."""
    conditions = []
    for key in number.keys:
        exact, low, high = (decimal(key + side * number.tolerance) for side in (0, -1, 1))
        band = tag("and", _test("vargte", low), _test("varlte", high))
        conditions.append(_condition(tag("or", _test("varequal", exact), band), FULL))
    return Body("numerical_question", _box(fibtype="Decimal"), "".join(conditions))


def essay() -> Body:
    return Body("essay_question", _box(), _condition("<other/>"))


def choice(pick: Pick) -> Body:
    idents = _idents(pick, 1)
    tests = {id: _test("varequal", ident) for id, ident in idents.items()}
    if pick.several:
        every = (test if id in pick.right else tag("not", test) for id, test in tests.items())
        right = [tag("and", *every)]
    else:
        right = [test for id, test in tests.items() if id in pick.right]
    # Feedback comes first, because a condition that scores is the last one tried.
    remarks, feedback = _remarks(pick, idents, "response1")
    cardinality = "Multiple" if pick.several else "Single"
    return Body(
        "multiple_answers_question" if pick.several else "multiple_choice_question",
        tag("response_lid", _choices(pick, idents), ident="response1", rcardinality=cardinality),
        remarks + "".join(_condition(test, FULL) for test in right),
        feedback,
    )


def dropdowns(picks: Sequence[Pick]) -> Body:
    """The text holds a [blank] for each."""
    responses = conditions = feedback = ""
    share = tag("setvar", f"{100 / len(picks):.2f}", varname="SCORE", action="Add")
    for place, (blank, pick) in enumerate(zip(blanks(picks), picks, strict=True), 1):
        idents, response = _idents(pick, place), f"response_{blank}"
        responses += tag("response_lid", _plain(blank), _choices(pick, idents), ident=response)
        remarks, texts = _remarks(pick, idents, response)
        right = (_test("varequal", x, response) for id, x in idents.items() if id in pick.right)
        conditions += remarks + "".join(_condition(test, share, goes_on=True) for test in right)
        feedback += texts
    return Body("multiple_dropdowns_question", responses, conditions, feedback)


def blanks(picks: Sequence[Pick]) -> Iterator[str]:
    return (f"part{place}" for place in range(1, len(picks) + 1))


def _idents(pick: Pick, place: int) -> dict[str, str]:
    """By position, so that no id gives a key away."""
    return {id: str(1000 * place + index) for index, id in enumerate(pick.options, 1)}


def _choices(pick: Pick, idents: dict[str, str]) -> str:
    labels = (tag("response_label", _plain(pick.options[id]), ident=x) for id, x in idents.items())
    return tag("render_choice", *labels)


def _remarks(pick: Pick, idents: dict[str, str], response: str) -> tuple[str, str]:
    """The conditions that show what is said of wrong options, and the texts that they show."""
    said = {x: why for id, x in idents.items() if id not in pick.right and (why := pick.why(id))}
    return (
        "".join(_condition(_test("varequal", x, response), _shows(f"{x}_fb"), True) for x in said),
        "".join(_feedback(f"{x}_fb", _plain(why)) for x, why in said.items()),
    )


def _box(**attributes: str) -> str:
    box = tag("render_fib", '<response_label ident="answer1"/>', **attributes)
    return tag("response_str", box, ident="response1", rcardinality="Single")


def _test(name: str, value: str, response: str = "response1") -> str:
    return f'<{name} respident="{response}">{value}</{name}>'


def _condition(test: str, then: str = "", goes_on: bool = False) -> str:
    return (
        f'<respcondition continue="{"Yes" if goes_on else "No"}">'
        f"<conditionvar>{test}</conditionvar>{then}</respcondition>"
    )


def _shows(ident: str) -> str:
    return f'<displayfeedback feedbacktype="Response" linkrefid="{ident}"/>'


def _feedback(ident: str, material: str) -> str:
    return tag("itemfeedback", tag("flow_mat", material), ident=ident)


def _html(html: str) -> str:
    return _material(f"<div>{html}</div>", "text/html")


def _plain(text: str) -> str:
    return _material(one_line(text), "text/plain")


def _material(text: str, kind: str) -> str:
    return f'<material><mattext texttype="{kind}">{escape(text, False)}</mattext></material>'
