"""The figures for the instructor, against numpy and against pencil counts."""

import numpy as np
import pytest
from bs4 import BeautifulSoup

import courseware
from courseware.reports import render
from courseware.reports.summary import summaries
from courseware.reports.wording import share
from tests.grading.classes import write_files
from tests.grading.handing_in import answer_text, save
from tests.samples import MAIN, lesson_with


def page(results):
    return BeautifulSoup("".join(render("html", results)), "html.parser")


@pytest.mark.parametrize("weight", ["1", "0.3", "18"])
def test_statistics_agree_with_numpy(tmp_path, weight):
    lesson = save(
        tmp_path / "l.toml", MAIN.replace('kind = "grid"', f'kind = "grid"\nweight = {weight}')
    )
    folder = write_files(tmp_path / "class", 300)
    for name in "abcde":
        save(folder / f"{name}.toml", answer_text({"price-2": "0.026", "grid": '"T0 T1 T1 T3"'}))
    results = courseware.grade(folder, lesson=lesson)
    (summary,) = summaries(results)
    scores = np.array([[float(task.score) for task in result.tasks] for result in results])
    totals = scores.sum(axis=1)
    assert len(set(scores[:, 3])) == 3  # Some have part credit.
    assert float(summary.mean) == pytest.approx(totals.mean())
    assert float(summary.median) == pytest.approx(np.median(totals))
    for task, own in zip(summary.tasks, scores.T, strict=True):
        assert task.facility == pytest.approx(np.mean(own == own.max()))
        assert task.discrimination == pytest.approx(np.corrcoef(own, totals - own)[0, 1])
    edges, counts = zip(*summary.histogram, strict=True)
    assert list(counts) == list(np.histogram(totals + 1e-9, [*map(float, edges), 99])[0])


@pytest.fixture
def results(tmp_path):
    given = [
        {},
        {"price-1": "0.016", "price-2": "0.026"},
        {"price-2": '"26/1000"'},
        {"price-2": "0.7771"},
        {"price-2": '"0,77710"'},
        {"price-2": "0.8881"},
    ]
    for number, answers in enumerate(given):
        save(tmp_path / f"{number}.toml", answer_text(answers, prediction="43"[number % 3 > 0]))
    save(tmp_path / "broken.toml", "?")
    return courseware.grade(tmp_path)


def test_slips_count_learners_and_wrong_answers_are_grouped_by_value(results):
    (summary,) = summaries(results)
    assert [slip[:3] for slip in summary.slips] == [("price-1, price-2", "no-division", 2)]
    assert [answer[:3] for answer in summary.unexplained] == [("price-2", "0.7771", 2)]
    assert summary.tasks[2].discrimination is None  # Everyone had it right.


def test_the_page_holds_each_part_and_needs_nothing_else(results):
    soup = page(results)
    assert not soup.select("script, link, [src]")
    assert all(soup.find(id=link["href"].removeprefix("#")) for link in soup.select("a"))
    assert "17% 1 of 6" in soup.select_one(".tiles").text
    assert "hardest task was price-2" in soup.aside.text
    assert "2 of 6 held" in soup.text
    assert [span.text for span in soup.select(".columns span")] == ["", "", "1", "4", "1"]
    assert len(soup.select(".learners tbody tr")) == 6
    assert len(soup.select(".errors tbody tr")) == 1


def test_several_lessons_are_reported_apart(tmp_path):
    save(tmp_path / "course" / "a.toml", MAIN)
    save(tmp_path / "course" / "b.toml", lesson_with('kind = "text"', 'kind = "number"\nkey = 1'))
    save(write_files(tmp_path / "class", 3) / "z.toml", 'lesson = "sample"\n[answers]\nq1 = "Hm"')
    results = courseware.grade(tmp_path / "class", course=tmp_path / "course")
    assert [h.text for h in page(results).select("h2")] == ["Cost-complexity pruning", "Sample"]
    assert "cost-complexity/price-1" in next(iter(render("csv", results)))


def test_a_class_with_nothing_graded_still_has_a_page(results):
    assert len(page(results[-1:]).select(".errors tbody tr")) == 1


def test_a_share_never_rounds_to_all_or_none():
    assert [share(part, 1000) for part in (0, 1, 999, 1000)] == ["0%", "1%", "99%", "100%"]


def test_predictions_have_a_card_only_where_there_are_some(tmp_path):
    for about, is_shown in (({"prediction": "4"}, True), ({}, False)):
        results = courseware.grade(save(tmp_path / "a.toml", answer_text(**about)))
        assert ("Predictions against outcomes" in page(results).text) == is_shown
