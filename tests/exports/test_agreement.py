"""Moodle and Canvas give full marks to the answers that the grader accepts, and to no others."""

from fractions import Fraction
from itertools import combinations, islice, permutations
from math import ceil, floor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courseware.arithmetic.display import fixed
from courseware.course.catalog import BUNDLED, Course
from courseware.course.problem import Problem
from courseware.course.variants import Poser
from courseware.grading.marking import Marker, mark_one
from tests.exports import readers
from tests.exports.samples import EVERY_KIND, exported
from tests.samples import lesson_with

# No quiz can mark code.
LESSONS = sorted({path.stem for path in BUNDLED.glob("*.toml")} - {"build-a-tree"})


def edges(key, tolerance):
    """At several precisions, the last decimals inside the tolerance and the first outside."""
    for places in (2, 4, 5, 8):
        unit = Fraction(1, 10**places)
        low, high = ceil((key - tolerance) / unit), floor((key + tolerance) / unit)
        yield from (fixed(step * unit, places) for step in (low - 1, low, high, high + 1))


def attempts(question):
    key = question.key
    match question.task.kind:
        case "number":
            slips = (fixed(value, 6) for _, value in question.common_slips)
            return [*edges(key, question.task.tolerance), *slips]
        case "choice":
            return list(question.options)
        case "several":
            sizes = range(1, len(question.options) + 1)
            return [picked for size in sizes for picked in combinations(question.options, size)]
        case "ordering":
            return list(islice(permutations(key), 30))
        case "cuts" | "splits":
            return question.choices()
        case "grid":
            return [
                (*key[:place], option, *key[place + 1 :])
                for place in range(len(key))
                for option in question.options
            ]


def texts(question, raw):
    """What is picked in each of the question's boxes."""
    if question.task.kind in ("cuts", "splits"):
        return [[raw]]
    if isinstance(raw, str):
        return [[question.options[raw]]]
    picked = [question.options[id] for id in raw]
    return [picked] if question.task.kind == "several" else [[text] for text in picked]


def moodle_judges(data, problem):
    suffix = f"variant {problem.variant}" if problem.variant else "as written"
    questions = (q for each in readers.moodle(data).values() for q in each)
    gaps = iter([gap for q in questions if q.name.endswith(suffix) for gap in q.gaps])
    judges, weights = {}, set()
    for task in (task for task in problem.lesson.tasks if task.has_marks):
        question = problem.questions[task.id]
        own = list(islice(gaps, len(question.key) if task.kind in ("grid", "ordering") else 1))
        weights.add(sum(gap.weight for gap in own) / task.weight)

        def judge(raw, question=question, own=own):
            if own[0].kind == "NUMERICAL":
                return own[0].share(raw) == 1
            pairs = zip(own, texts(question, raw), strict=True)
            return all(g.share(x if g.kind == "MULTIRESPONSE" else x[0]) == 1 for g, x in pairs)

        judges[task.id] = judge
    assert next(gaps, None) is None
    assert len(weights) == 1
    return judges


def canvas_judges(data, problem):
    suffix = f"variant {problem.variant}" if problem.variant else "as written"
    items = {item.title: (group, item) for group in readers.canvas(data) for item in group.items}
    judges = {}
    for task in Marker(problem).tasks:
        group, item = items[f"{task.id}, {suffix}"]
        assert Fraction(group.points) == Fraction(item.points) == task.weight

        def judge(raw, question=problem.questions[task.id], item=item):
            return item.respond(texts(question, raw) if item.choices else raw)[0] == 1

        judges[task.id] = judge
    return judges


JUDGES = {"moodle": moodle_judges, "canvas": canvas_judges}


def outcomes(problem, task):
    """The task as the grader poses it after each run of right answers to earlier choices."""
    problems = [problem]
    for earlier in problem.lesson.mentioned.values():
        if earlier.kind == "choice" and earlier.name in problem.lesson.task_sources[task.id]:
            rights = problem.questions[earlier.id].right
            problems = [each.choosing(earlier.id, x) for each in problems for x in rights]
    return [each.questions[task.id] for each in problems]


def disagreements(target, lesson, variants):
    data, batch = exported(target, lesson, variants)
    found = set()
    for problem in map(Poser(batch.lesson).pose, variants):
        judges = JUDGES[target](data, problem)
        for task in Marker(problem).tasks:
            if target == "moodle" and not task.has_marks:  # A gap needs marks, so it is an essay.
                continue
            cases = outcomes(problem, task)
            verdicts = set()
            for raw in {raw for case in cases for raw in attempts(case)}:
                verdicts.add(theirs := judges[task.id](raw))
                if theirs != any(case.accepts(case.read(raw)) for case in cases):
                    found.add(task.id)
            assert True in verdicts, task.id
    return found, batch


@pytest.mark.parametrize("target", JUDGES)
@pytest.mark.parametrize("id", LESSONS)
def test_bundled_lessons(id, target):
    lesson = Course().find(id)
    variants = ["1"] if lesson.slow else [None, "1", "Zoë"]
    assert disagreements(target, lesson, variants)[0] == set()


@pytest.mark.parametrize("target", JUDGES)
def test_only_a_key_that_cannot_be_typed_is_marked_otherwise_and_that_is_said(target):
    found, batch = disagreements(target, EVERY_KIND, [None])
    assert found == {"q3"}
    said = "q3: No decimal that can be typed would pass, so the tolerance is widened to 0.00005."
    assert said in batch.notes


@pytest.mark.parametrize("target", JUDGES)
@pytest.mark.parametrize(
    ("id", "typed", "right"),
    [
        ("price-1", "0.005833", True),
        ("price-1", "0.005834", False),
        ("price-1", "0.00483", False),
        ("price-2", "0.0125", True),
        ("price-2", "0.0135", True),
        ("price-2", "0.01351", False),
    ],
)
def test_pencil_values(target, id, typed, right):
    data, batch = exported(target, Course().find("cost-complexity"))
    assert JUDGES[target](data, Problem(batch.lesson))[id](typed) is right


@settings(max_examples=30)
@given(st.fractions(-100, 100, max_denominator=2000), st.integers(1, 5000))
def test_any_key_and_tolerance(key, width):
    tolerance = fixed(Fraction(width, 10**4), 4)
    task = f'kind = "number"\nkey = "{key}"\ntolerance = {tolerance}'
    for target, judges in JUDGES.items():
        data, batch = exported(target, lesson_with(task))
        question = (problem := Problem(batch.lesson)).questions["q1"]
        judge = judges(data, problem)["q1"]
        for raw in edges(question.key, question.task.tolerance):
            assert judge(raw) == (mark_one(question, raw).status == "correct"), (target, raw)
