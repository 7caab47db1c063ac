"""Suggestions for the habits that authors bring from spreadsheets, LaTeX and other quiz formats."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from courseware.course.fields import Expression, Place, Sentence, walk
from courseware.course.lesson import Lesson
from courseware.course.quantities import QUANTITIES
from courseware.course.tasks.base import Task
from courseware.course.tasks.options import OptionTask
from courseware.files import suggest

CONDITION = "Write a condition as: a if a > b else b."
# Each is a pattern, and the suggestion for text that matches it. The first match counts.
FORMULA = [
    (r"^\s*=", "A formula starts without the = sign. Remove it."),
    (r"[{}]", "A formula takes names without braces: write a / 2, and not {a} / 2."),
    (r"(?i)\bif\s*\(.*,", CONDITION),
    (r"(?<![=!<>])=(?!=)", "To test for equality write ==, as in a == b."),
    (r"%\s*[\w(]", "There is no % sign in formulas. A remainder is a - b * floor(a / b)."),
    (r"%", "There is no % sign in formulas. Write 20% as 0.2."),
    (r"[²³]", "Write a power with ^, as in a^2."),
    (r"^[^\W\d]+( [^\W\d]+)+$", "To multiply, write a * b. For words, write \"'two words'\"."),
]
LATEX = r"\\[A-Za-z]{2,}[_^]?$"  # A command, just before a brace.

# What other formats call our settings and quantities.
SETTINGS = {
    **dict.fromkeys(["answer", "solution", "formula"], "key value"),
    **dict.fromkeys(["question", "text"], "prompt question brief intro feedback"),
    **dict.fromkeys(["prerequisites", "requires"], "needs"),
    **dict.fromkeys(["points", "marks"], "weight"),
    **dict.fromkeys(["feedback", "explanation"], "why working"),
    "correct": "right key",
    "choices": "options",
    "type": "kind",
    "name": "id title",
    "questions": "tasks",
}
KINDS = {
    "fixtures": {"table": "scores", **dict.fromkeys(["values", "variables"], "parameters")},
    "tasks": {
        **dict.fromkeys(["multiple-choice", "multichoice", "mcq", "true-false"], "choice"),
        **dict.fromkeys(["checkbox", "multi-select", "multiple-answers"], "several"),
        "essay": "text",
    },
}
FUNCTIONS = {
    **dict.fromkeys(["random", "rand", "randint", "randbetween", "uniform", "range"], "between"),
    **dict.fromkeys(["choice", "pick"], "one_of"),
    **dict.fromkeys(["average", "avg"], "mean"),
    **dict.fromkeys(["len", "length"], "count"),
    **dict.fromkeys(["std", "stdev", "stddev"], "sd"),
    **dict.fromkeys(["var", "variance"], "sd(…) ^ 2"),
    **dict.fromkeys(["comb", "combin", "ncr", "binom", "binomial"], "choose"),
    **dict.fromkeys(["sse", "ssr", "devsq"], "rss"),
    **dict.fromkeys(["rep", "replicate"], "repeat"),
    **dict.fromkeys(["filter", "select"], "a selection, such as ys[xs < 3]"),
    **dict.fromkeys(["any", "all", "countif"], "a count of tests, such as sum(xs > 0)"),
    "log": "ln, log2 or log10",
}
EXAMPLES = {
    "format": "format = 1",
    "id": 'id = "a-short-name"',
    "value": '{ value = 5, vary = "between(1, 9)" }',
    "key": 'key = "distance / time"',
    "needs": 'needs = ["a-lesson"]',
    "show": 'show = ["a_fixture"]',
    "require": 'require = ["a > b"]',
    "options": 'options = ["yes", "no"]',
    "hints": 'hints = [{ after = 2, question = "…" }, { after = 4, answer = true }]',
    "slips": 'slips = [{ id = "added", value = "a + b", feedback = "…" }]',
    "labels": 'labels = { a = "First number" }',
    "functions": 'a section [functions], with lines such as "half(x)" = "x / 2"',
    "prediction": "a section [prediction], with a prompt, options and a key",
    "exercises": "a section [[exercises]]",
    "tasks": "a section [[exercises.tasks]]",
}


def first_suggestion(suggestions: Iterable[tuple[str, str]], text: str) -> str | None:
    for pattern, suggestion in suggestions:
        if found := re.search(pattern, text[:2000]):
            return found.expand(suggestion)
    return None


def suggest_quantity(lesson: Lesson, name: str) -> str:
    if name.casefold() == "if":
        return CONDITION
    if name in lesson.definitions:
        return f"{name} is a value. To multiply by it, write {name} * (…)."
    known = [*lesson.function_named, *QUANTITIES]
    near = get_close_matches(name.casefold()[:100], known, n=1, cutoff=0.75)
    if meant := FUNCTIONS.get(name.casefold(), "".join(near)):
        return f"Did you mean {meant}?"
    return "The manual's page on formulas lists them all. Define your own under [functions]."


def suggest_name(lesson: Lesson, name: str, place: Place, local: Iterable[str]) -> str:
    around = [part for at, part, _ in walk(lesson) if at == place[: len(at)]]
    task = next((part for part in around if isinstance(part, Task)), None)
    words = (x for part in around if isinstance(part, Sentence) for x in part.wording)
    if any(re.search(LATEX, text) for text in words):
        return "Outside maths, braces hold formulas. Put LaTeX between $ signs: $\\sqrt{x}$."
    formula = next((part.node for part in around if isinstance(part, Expression)), None)
    if formula and formula.op == "field" and formula.value in ("png", "jpg", "jpeg", "svg", "gif"):
        return "An image file goes in the text, as in ![A tree with five leaves](tree.png)."
    if isinstance(task, OptionTask) and any(option.id == name for option in task.options):
        return f"For the option, put it in single quotes too: \"'{name}'\"."
    if any(name in fixture.local_names() for fixture in lesson.fixtures.values()):
        return f"Write row.{name} for a cell, table.{name} for a column, or '{name}' for its name."
    if function := lesson.function_named.get(name):
        return f"It is a function, so give it its arguments: {function.signature}."
    if name == "pi":
        return "Add pi = 3.14159265 to a parameters fixture."
    names = (each for each in [*lesson.definitions, *local] if not task or each != task.name)
    cure = suggest(name, (each for each in names if each.isidentifier() and each[-1] != "_"))
    return f"{cure} For the word itself, write '{name}' in quotes."
