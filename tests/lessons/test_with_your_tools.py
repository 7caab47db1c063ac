"""The programs of with-your-tools, run as printed in the real tools, and what they give, graded."""

import contextlib
import io
import re
import shutil
import subprocess
from collections import Counter
from functools import cache

import pytest

import courseware
from courseware.authoring.checking import check_file
from courseware.cli import main
from courseware.course.catalog import BUNDLED
from courseware.explore.printouts import read_printout
from courseware.exports.worksheet import worksheet
from courseware.files import InputError
from courseware.grading.marking import mark_one
from courseware.grading.writing import answer_file
from courseware.view.downloads import save
from courseware.view.handout import handout
from courseware.view.page import Place
from courseware.view.remote import RemoteSource, Server
from tests.lessons.pencil import poser
from tests.samples import pose
from tests.web.serving import serving

LESSON = "with-your-tools"
FILE = BUNDLED / f"{LESSON}.toml"
needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")


@cache
def problems():
    return [poser(LESSON).pose(variant) for variant in [None, *map(str, range(100))]]


def saved(problem, folder):
    """A folder with the learner's files. Each program is just what the lesson prints."""
    section = handout(problem).exercises[0]
    _, python, r = section.downloads
    assert re.findall(r"(?s)```.*?\n(.*?)```", section.intro) == [python.text, r.text]
    save(section.downloads, own := folder / str(problem.variant))
    return own


def test_a_slip_is_named_in_arithmetic_on_the_rounded_figures_that_a_tool_prints():
    question = problems()[0].questions["chosen-alpha"]  # The upper end is 5/57 × 57/120.
    assert mark_one(question, "0.0877 * 0.475").slip == "upper-end"
    assert mark_one(question, "0.0874 * 0.475").slip is None


def test_after_going_again_each_program_reads_the_data_that_was_saved_with_it(tmp_path):
    for problem in problems()[:3]:
        files = handout(problem).exercises[0].downloads
        data, *programs = save(files, tmp_path)
        assert data.read_bytes() == files[0].content
        assert [re.findall(r'"(.*\.csv)"', x.read_text()) for x in programs] == [[data.name]] * 2
    assert data.name == f"{LESSON}-plants-3.csv"


def table(printed, heading):
    """The rows of numbers under a heading."""
    block = re.search(rf"{heading}\n((?:[ \d.]+\n)+)", printed)[1]
    return [[float(cell) for cell in line.split()] for line in block.splitlines()]


def from_scikit_learn(printed):
    """What a learner makes of its output: the answers, and the usual slips with their names."""
    rows = table(printed, "held-out errors")
    path = [row for row in rows if not any(x[1] < row[1] and x[2] <= row[2] for x in rows)]
    best = min(rows, key=lambda row: (row[3], row[1]))
    larger, root, saved = path[path.index(best) - 1], rows[-1][2], rows[-1][2] - rows[-2][2]
    price = f"({best[2]} - {larger[2]}) / ({larger[1]} - {best[1]})"
    answers = {
        "fewest-errors": rows[0][2],
        "sizes": [f"{row[1]:.0f}" for row in path],
        "chosen": f"{best[1]:.0f}",
        "last-alpha": f"{saved} / 120",
        "last-cp": f"{saved} / {root}",
        "last-ccp-alpha": rows[-1][0],
        "chosen-cp": f"{price} / {root}",
        "chosen-alpha": f"{price} / 120",
    }
    return answers, [
        ("sizes", [f"{row[1]:.0f}" for row in rows], "every-row"),
        ("last-alpha", rows[-1][0], "ccp-alpha-for-alpha"),
        ("last-cp", rows[-1][0], "ccp-alpha-for-cp"),
        ("last-cp", answers["last-alpha"], "alpha-for-cp"),
        ("last-ccp-alpha", answers["last-alpha"], "alpha-for-ccp-alpha"),
        ("chosen-cp", best[0], "ccp-alpha-for-cp"),
        ("chosen-alpha", best[0], "ccp-alpha-for-alpha"),
    ]


def from_rpart(printed):
    rows, held = table(printed, "rel error"), table(printed, "held_out_errors")
    root, cases = map(int, re.search(r"Root node error: (\d+)/(\d+)", printed).groups())
    best = rows[min(range(len(rows)), key=lambda at: held[at][2])]
    nodes = re.findall(r"(?m)^ *[123]\) .*? (\d+) +(\d+) [a-z]+ \(", printed)
    top, left, right = (2 * int(wrong) * (1 - int(wrong) / int(n)) for n, wrong in nodes)
    answers = {
        "fewest-errors": f"{rows[-1][3]} * {root}",
        "sizes": [f"{row[2] + 1:.0f}" for row in rows],
        "chosen": f"{best[2] + 1:.0f}",
        "last-alpha": f"{rows[0][1]} * {root} / {cases}",
        "last-cp": rows[0][1],
        "last-ccp-alpha": round((top - left - right) / cases, 4),
        "chosen-cp": best[1],
        "chosen-alpha": f"{best[1]} * {root} / {cases}",
    }
    return answers, [
        ("fewest-errors", rows[-1][3], "rel-error"),
        ("sizes", [f"{row[2]:.0f}" for row in rows[1:]], "nsplit"),
        ("chosen", f"{best[2]:.0f}", "nsplit"),
        ("last-alpha", rows[0][1], "cp-for-alpha"),
        ("last-ccp-alpha", rows[0][1], "cp-for-ccp-alpha"),
        ("chosen-alpha", best[1], "cp-for-alpha"),
        ("chosen-alpha", f"{rows[rows.index(best) - 1][1]} * {root} / {cases}", "upper-end"),
    ]


def typed(answer):
    return answer if isinstance(answer, list) else str(answer)


def check(read, outputs, folder):
    """Each answer file gets full marks, each slip its name, and `explore` finds the same path."""
    (folder := folder / "answers").mkdir()
    for problem, printed in zip(problems(), outputs, strict=True):
        answers, slips = read(printed)
        answers |= {"extra-trees": "impurity", "true-cp": "(31 - 22) / (12 - 6) / 68"}
        text = answer_file(problem, {id: typed(each) for id, each in answers.items()})
        (folder / f"{problem.variant}.toml").write_text(text, encoding="utf-8")
        for id, answer, slip in slips:
            assert mark_one(problem.questions[id], typed(answer)).slip == slip, problem.variant
        steps = read_printout("fit.txt", printed.encode()).steps
        assert {str(step.leaves) for step in steps} == {*answers["sizes"]}
    marks = [(result.gate, result.score) for result in courseware.grade(folder)]
    assert marks == [("met", 10)] * len(outputs)


def test_scikit_learn_leads_to_every_key(tmp_path):
    outputs = []
    for problem in problems():
        folder, printed = saved(problem, tmp_path), io.StringIO()
        with contextlib.chdir(folder), contextlib.redirect_stdout(printed):
            exec((folder / f"{LESSON}-prune.py").read_text("utf-8"), {})
        outputs.append(printed.getvalue())
        shown = problem.value("plants")["both"].rows
        for (price, *counts), cells in zip(table(outputs[-1], "errors"), shown, strict=True):
            assert counts == list(map(float, cells[:3]))
            assert price == pytest.approx(float(cells[-1]), abs=6e-5)
    check(from_scikit_learn, outputs, tmp_path)


def in_r(script, *args):
    command = ["Rscript", "-e", script, *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=300).stdout


@needs_r
def test_rpart_leads_to_every_key(tmp_path):
    script = (
        "for (folder in commandArgs(TRUE)) "
        f"{{ setwd(folder); source('{LESSON}-prune.R', print.eval = TRUE); cat('@') }}"
    )
    printed = in_r(script, *(saved(problem, tmp_path) for problem in problems()))
    check(from_rpart, printed.split("@")[:-1], tmp_path)


@needs_r
def test_rpart_does_miss_the_tree_that_the_lesson_says_it_does():
    printed = in_r(
        "library(rpart); fit <- rpart(type ~ ., MASS::Pima.tr, cp = 0, minsplit = 2, xval = 0); "
        "print(fit); table <- printcp(fit); "
        "cat(sapply(c(0.0148, 0.022), function(cp) sum(prune(fit, cp)$frame$var == '<leaf>')))"
    )
    listed = {nsplit + 1: f"{cp:.4f}" for _, cp, nsplit, _ in table(printed, "rel error")}
    exact = {step.leaves: step for step in read_printout("fit.txt", printed.encode()).steps}
    problem = problems()[0]
    for row in problem.value("pima").rows:
        assert exact[row["leaves"]].training_error * 200 == pytest.approx(row["errors"])
        assert listed.get(row["leaves"], "not listed") == row["printed"]
    assert exact[6].cp == pytest.approx(problem.questions["true-cp"].key)
    assert "68/200" in printed
    assert printed.endswith("6 6")


def test_the_answers_vary_and_few_draws_are_turned_down():
    for task, most in ("chosen", 0.75), ("sizes", 0.4), ("last-cp", 0.1):
        keys = Counter(problem.questions[task].key for problem in problems())
        assert max(keys.values()) <= most * keys.total(), task
    assert sum(sum(problem.redraws.values()) for problem in problems()) < 30
    assert check_file(FILE, variants=5) == []


def test_a_worksheet_carries_the_files_and_does_not_print_the_rows(tmp_path, capsys):
    sheet = worksheet(handout(problems()[1])).decode()
    names = [f"{LESSON}-{name}" for name in ("plants.csv", "prune.py", "prune.R")]
    assert re.findall(r'download="(.*?)"', sheet) == names
    assert sheet.count("<tr") < 20
    main(["show", LESSON, "--variant", "0", "--download", str(tmp_path)])
    assert {path.name for path in tmp_path.iterdir()} == {*names}
    assert len((tmp_path / names[0]).read_text("utf-8-sig").splitlines()) == 241


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("held_out = 120\nheld_out_noise = 20", "", "Give a shape and held_out"),
        ("count = 120\nnoise = 20", "count = 2", "No draw suits both tools"),
    ],
)
def test_points_that_cannot_suit_both_tools_are_refused(old, new, message):
    with pytest.raises(InputError, match=message):
        pose(FILE.read_text("utf-8").replace(old, new)).value("plants")


def test_a_terminal_on_a_served_course_gets_the_same_files():
    with serving() as served:
        served.send("predict", LESSON, option="same-trees")
        work = RemoteSource(Server(served.link), LESSON).view(Place("work")).body
    own = handout(problems()[0]).exercises[0].downloads
    assert [(x.name, x.content) for x in work.downloads] == [(x.name, x.content) for x in own]
