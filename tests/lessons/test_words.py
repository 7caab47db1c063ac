"""What the released lessons have gained, none of which may cost anyone a mark."""

import csv

import pytest

import courseware
from courseware.course.catalog import BUNDLED, Course
from courseware.course.glossary import Term, glossary_in
from courseware.course.variants import Poser
from courseware.files import InputError
from courseware.flow.progress import Progress
from courseware.grading.writing import key_answers
from courseware.view.course_map import course_map
from tests.samples import pose

EARLIER_DEALS = {
    "depth-limits": "wfbb-cnpp-yzrq-mctn",
    "instability": "dxkc-ybcb-zbkc-kcxc-jnqp-psfn-zdtr",
    "pruning-lab": "xjqn-qwzh-mmdq-wjsx-gkzh-bnzy-pvjd-mzfp-vdsq-jnjn",
    "penguins": "fjrj-vpgt-fskj-mdxv-cbtc-ybjg-bkyx-dsdn-szvq-jmgc-qsfp",
    "fit-diagnosis": "scqq-vhnz-knbj-jbxz-dwgh-sxnw-qyjb-nrbg",
}


def posed(lesson):
    return Poser(Course().lesson(lesson)).pose("3")


@pytest.mark.parametrize("dealt", [False, True])
@pytest.mark.parametrize("lesson", EARLIER_DEALS)
def test_a_sheet_of_former_prompts_with_only_the_released_tasks_gets_full_marks(
    tmp_path, lesson, dealt
):
    problem = posed(lesson)
    keys, row = key_answers(problem), {"learner": "Ann", "variant": "3"}
    row |= {"deal": EARLIER_DEALS[lesson]} if dealt else {}
    for task in (task for task in problem.lesson.tasks if task.has_marks):
        key = keys[task.id]
        # These two have always had one prompt, so only an id tells them apart.
        twin = task.id in ("pick-depth", "noisy-pick")
        heading = task.id if twin else problem.scope.text(task.prompts[-1])
        row[heading] = key if isinstance(key, str) else ", ".join(key)
    with (tmp_path / "class.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([row, row.values()])
    (result,) = courseware.grade(tmp_path / "class.csv", lesson=BUNDLED / f"{lesson}.toml")
    marks = sum(task.required for task in problem.lesson.tasks)
    assert (result.gate, result.score, result.max_score) == ("met", marks, marks)


def test_a_required_task_must_have_marks():
    text = (BUNDLED / "cost-complexity.toml").read_text("utf-8")
    with pytest.raises(InputError, match="set weight = 0 and required = false"):
        pose(text.replace('id = "price-1"', 'id = "price-1"\nweight = 0'))


@pytest.mark.parametrize(
    ("lesson", "shown", "knobs", "keyed"),
    [
        ("instability", "one_swap", {"swap": "1"}, "one_row"),
        ("pruning-lab", "noisy_depth", {"noise": "0.3"}, "noisier_depth"),
        ("penguins", "rounds", {"learning_rate": "0.3"}, "hasty"),
    ],
)
def test_a_turned_knob_shows_the_table_behind_the_key(lesson, shown, knobs, keyed):
    def rows(name, settings):
        return posed(lesson).value(name).draw().run(settings, lambda _: None)[0].table.rows

    assert rows(shown, knobs) == rows(keyed, {}) != rows(shown, {})


def test_the_gain_knob_shows_the_leaves_behind_the_key():
    problem = posed("depth-limits")
    run = problem.value("xor").draw().run
    for row in problem.value("by_gain").rows:
        stopped, *_ = run({"gain": row.name}, lambda _: None)[0].table.rows
        assert int(stopped[1]) == row["leaves"]


def test_next_leads_through_cost_complexity():
    lessons, progress = Course().contents[0], {}
    while "weakest-link" not in progress:
        (entry,) = (each for each in course_map(lessons, progress) if each.next)
        progress[entry.id] = Progress("passed")
    assert "cost-complexity" in progress


def test_a_glossary_is_read_however_it_was_saved(tmp_path):
    assert glossary_in(tmp_path) == []
    text = "## Prior\r\nBelief *before*.\r\n\r\n### More\r\n##  Odds \r\nA ratio."
    (tmp_path / "glossary.md").write_bytes(text.encode("utf-8-sig"))
    prior, odds = glossary_in(tmp_path)
    assert (prior.name, prior.meaning.split()[-1], odds) == (
        "Prior",
        "More",
        Term("Odds", "A ratio."),
    )
