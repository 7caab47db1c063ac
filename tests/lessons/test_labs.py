"""The four lab lessons. To pin their keys anew: python -m tests.lessons.test_labs"""

import json
from functools import cache
from pathlib import Path

import pytest

from courseware.course.catalog import BUNDLED, Course
from courseware.course.tasks.choice import ChoiceQuestion
from courseware.course.tasks.several import SeveralQuestion
from courseware.course.variants import Poser
from courseware.flow.events import Check, Predict
from courseware.flow.state import State
from courseware.grading.marking import Marker, mark_one
from courseware.grading.writing import key_answers
from courseware.view.handout import handout
from tests.samples import pose

LESSONS = ("depth-limits", "instability", "pruning-lab", "penguins")
VARIANTS = ("", "Ada", "Zoë 7")
PINNED = Path(__file__).with_name("lab_keys.json")


@cache
def posed(lesson, variant=""):
    return Poser(Course().lesson(lesson)).pose(variant)


def keys_of(lesson, variant):
    """Every accepted option of a choice, and the key of any other task."""
    problem = posed(lesson, variant)

    def key(question):
        if isinstance(question, ChoiceQuestion):
            return " | ".join(question.right)
        if isinstance(question, SeveralQuestion):  # By id, so that options can be reworded.
            return ", ".join(question.write(question.key))
        return question.echo(question.key)

    return {each.id: key(each) for each in (problem.prediction, *problem.questions.values())}


def finished(problem, **own):
    """The state after right answers to everything, which follow from the learner's own choices."""
    own = {id.replace("_", "-"): answer for id, answer in own.items()}
    answers = key_answers(Marker(problem).mark(own)[1]) | own
    return State(problem, [Predict(problem.prediction.key), Check(answers)])


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("lesson", LESSONS)
def test_keys_are_as_pinned(lesson, variant):
    """A change here changes the marks of work that is already handed in."""
    assert keys_of(lesson, variant) == json.loads(PINNED.read_text("utf-8"))[lesson][variant]


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_has_every_stage_and_can_be_passed(lesson):
    problem = posed(lesson)
    state = finished(problem)
    assert (State(problem).standing, state.standing) == ("not-started", "passed")
    assert state.verdict.agreed
    assert state.verdict.text
    assert problem.text(problem.lesson.carry)
    assert all([h.answer for h in e.hints] == [False, True] for e in problem.lesson.exercises)


def test_the_prerequisites():
    needs = {lesson.id: lesson.needs for lesson in Course().contents[0]}
    assert [needs[id] for id in (*LESSONS, "cost-complexity")] == [
        ["fit-diagnosis"],
        ["depth-limits"],
        ["depth-limits"],
        ["cp-tables"],
        ["instability"],
    ]


def test_a_threshold_is_marked_by_the_digits_on_show():
    problem = posed("pruning-lab", "Ada")
    (plot, *_) = next(s.figures for s in handout(problem).exercises if s.title == "Stop by depth")
    units = {row[0]: [int(cell.replace(".", "")) for cell in row[3:5]] for row in plot.table.rows}
    limit = sum(min(units.values()))
    question = problem.questions["pick-depth"]
    marks = {depth: mark_one(question, depth).status == "correct" for depth in units}
    assert marks == {depth: error <= limit for depth, (error, _) in units.items()}
    assert 1 < sum(marks.values()) < len(marks)


def test_later_keys_follow_the_learner_s_thresholds_and_can_be_read_on_paper():
    problem = posed("pruning-lab", "Ada")
    paper = handout(problem).exercises[5].figures
    picks, read = [], []
    for place in (0, -1):
        own = {id: problem.questions[id].right[place] for id in problem.lesson.exercises[5].after}
        cells = (dict(table.rows)[x] for table, x in zip(paper, own.values(), strict=True))
        picks.append(own)
        read.append(dict(zip(("junk-depth", "junk-size", "junk-test"), cells, strict=True)))

    def accepted(answers):
        marks, _ = Marker(problem).mark(answers)
        return all(marks[id].status == "correct" for id in answers)

    assert [[accepted(own | numbers) for numbers in read] for own in picks] == [
        [True, False],
        [False, True],
    ]


def test_the_verdict_names_the_learner_s_own_choice():
    problem = posed("pruning-lab", "Ada")
    for depth in problem.questions["pick-depth"].right:
        assert f"(depth {depth})" in finished(problem, pick_depth=depth).verdict.text


@pytest.mark.parametrize(
    ("lesson", "old", "new", "usual", "instead"),
    [
        ("depth-limits", "noise = 0.2\n", "noise = 0\n", "error turned", "did not clearly turn"),
        (
            "depth-limits",
            'gain = 0, prune = "one-se"',
            "gain = 1",
            "early left",
            "did not beat stopping early",
        ),
        ("instability", ', prune = "one-se"', "", "moved less", "was no steadier"),
        ("instability", "trees = 50", "trees = 1", "can be steadier", "voting did not help"),
    ],
)
def test_a_verdict_is_true_of_a_run_against_the_textbook(lesson, old, new, usual, instead):
    text = (BUNDLED / f"{lesson}.toml").read_text("utf-8").replace(old, new)
    normal, odd = (finished(each).verdict.text for each in (posed(lesson), pose(text)))
    assert (usual in normal, instead in normal) == (True, False)
    assert (usual in odd, instead in odd) == (False, True)


def test_pencil_keys():
    penguins, instability = posed("penguins").questions, posed("instability").questions
    assert mark_one(penguins["rate-se"], "0.0325").status == "correct"
    assert penguins["noise-gaps"].key == {"1", "3", "5"}
    assert mark_one(penguins["optimism"], "0.13").status == "correct"
    assert mark_one(instability["forest-variance"], "0.0628").status == "correct"
    assert mark_one(instability["forest-variance"], "0.2 / 50").slip == "independent"


if __name__ == "__main__":
    keys = {lesson: {each: keys_of(lesson, each) for each in VARIANTS} for lesson in LESSONS}
    PINNED.write_text(json.dumps(keys, indent=1, ensure_ascii=False) + "\n", "utf-8")
