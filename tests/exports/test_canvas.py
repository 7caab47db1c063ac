import io
import re
from zipfile import ZipFile

import pytest

from courseware.files import InputError
from tests.exports.readers import canvas
from tests.exports.samples import CHAIN, EVERY_KIND, LINKED, ODD, ODD_TEXT, exported
from tests.samples import MAIN, lesson_with, pose


def groups(lesson, variants=(None,)):
    return canvas(exported("canvas", lesson, variants)[0])


def test_one_variant_has_a_group_for_each_exercise():
    found = [(g.title, g.pick, g.points, len(g.items)) for g in groups(MAIN)]
    assert found == [("0. Predict first", 1, 0, 1), ("1. Price the steps", 4, 1, 4)]


def test_any_draw_asks_every_task_once_and_beside_its_own_table():
    _, *work = groups(MAIN, ["1", "2", "3"])
    for group, id in zip(work, ["price-1", "price-2", "price-3", "grid"], strict=True):
        assert (group.title, group.pick) == (f"1. Price the steps: {id}", 1)
        for variant, item in zip("123", group.items, strict=True):
            problem = pose(MAIN, variant)
            (table,) = problem.figures(problem.lesson.show)
            assert item.title == f"{id}, variant {variant}"
            assert all("".join(row) in item.text for row in table.rows)


def test_a_task_restates_what_it_builds_on():
    item = groups(LINKED, ["1", "2"])[2].items[1]
    assert f"A tree has {pose(LINKED, '2').value('a')} leaves.Half of them?" in item.text


def test_a_task_restates_no_other_task_of_its_exercise():
    items = [item for group in groups(CHAIN)[1:] for item in group.items]
    prompts = {id: question.prompt for id, question in pose(CHAIN).questions.items()}
    assert [[id for id in prompts if prompts[id] in item.text] for item in items] == [
        ["half"],
        ["apart"],
        ["half", "third"],
        ["half", "third", "more"],
        ["half", "third", "more", "why"],
        ["later"],
    ]


def test_a_question_is_no_longer_for_coming_late():
    lesson = lesson_with(*(f'kind = "number"\nkey = "{n}"' for n in range(60)))
    first, *_, last = groups(lesson)[1].items
    assert len(last.html) <= len(first.html) + 2


def test_hints_come_while_attempts_remain_and_lost_feedback_is_said():
    data, batch = exported("canvas", MAIN)
    archive = ZipFile(io.BytesIO(data))
    (settings,) = (name for name in archive.namelist() if name.endswith("assessment_meta.xml"))
    assert b"<allowed_attempts>3<" in archive.read(settings)
    assert any(note.startswith("grid: Canvas imports no feedback") for note in batch.notes)
    share, (hint,) = canvas(data)[1].items[3].respond([["T0"]] * 4)
    assert share == 0.25
    assert "how many leaves are given up?" in hint


def test_every_kind_takes_its_nearest_form():
    kinds = [item.kind.removesuffix("_question") for g in groups(EVERY_KIND) for item in g.items]
    assert kinds == [
        *("multiple_choice", *["numerical"] * 4, "multiple_choice", "numerical"),
        *("multiple_answers", "multiple_dropdowns", "multiple_dropdowns", "essay"),
    ]


def test_every_numeric_condition_is_a_right_answer():
    for item in groups(MAIN)[1].items[:3]:
        numeric = item.element.findall(".//respcondition/conditionvar/or/../..")
        assert [condition.findtext("setvar") for condition in numeric] == ["100"]


def test_a_wrong_answer_brings_the_hint_and_a_right_one_does_not():
    item = groups(MAIN)[1].items[1]
    assert item.respond("0.013") == (1, [])
    assert "how many leaves are given up?" in item.respond("0.026")[1][0]


def test_a_picture_is_a_file_in_the_package_with_its_table():
    data, _ = exported("canvas", MAIN)
    item = canvas(data)[1].items[3]
    (path,) = re.findall(r'src="%24IMS-CC-FILEBASE%24/(.*?)"', item.html)
    assert ZipFile(io.BytesIO(data)).read(path).startswith(b"<svg")
    assert "<svg" not in item.html
    assert "0.6300" in item.text


def test_text_stays_text():
    choice, grid = groups(ODD_TEXT)[1].items
    assert choice.text.count(ODD) == 2
    assert choice.respond([[ODD]])[1][0] == ODD
    assert re.findall(r"\[\w+\]", grid.html) == ["[part1]", "[part2]"]
    assert not re.search(r"<script|<b>|\\\(|\$\$", grid.html)


def test_a_question_that_canvas_would_cut_is_refused():
    long = LINKED.replace("Something else.", "word " * 4000)
    with pytest.raises(InputError, match=r"lesson\.toml:\d+: .* over Canvas's limit"):
        exported("canvas", long)
