"""A lab as a part of a lesson: lazy, seeded, bounded, and marked at its own settings."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from courseware.authoring.checking import check_file
from courseware.course.deals import Dealer
from courseware.course.loading import load_lesson
from courseware.course.problem import Problem
from courseware.files import InputError
from courseware.subject.labs.data import PENGUINS
from courseware.subject.labs.experiments import EXPERIMENTS, sweep
from courseware.subject.labs.plan import SETTINGS
from tests.samples import load, pose
from tests.subject.labs.lab_lessons import SWEEP, figures_of, lesson_of, run_of

MANUAL = (Path(__file__).parents[3] / "docs" / "labs.md").read_text(encoding="utf-8")
KNOBS = SWEEP + 'knobs = { depth = "all", noise = [0, 0.3] }'
FILE = 'experiment = "comparison"\ntarget = "sex"\nfeatures = ["body_mass_g", "species"]\ndata = '


def test_nothing_runs_before_the_work():
    script = """
import sys
from courseware.course.catalog import Course
from courseware.course.variants import Poser
from courseware.flow.state import State
from courseware.view.tasks import Task
labs = [lesson for lesson in Course().contents[0] if lesson.slow and lesson.prediction]
assert len(labs) == 4
for lesson in labs:
    problem = State(Poser(lesson).pose("Ada")).problem
    problem.text(lesson.brief), Task.of(problem.prediction)
    problem.figures([*lesson.show, *lesson.prediction.show])
    for exercise in lesson.exercises:
        problem.text(exercise.intro), problem.figures([] if exercise.after else exercise.show)
        [Task.of(problem.questions[task.id]) for task in exercise.tasks]
assert "numpy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_plot_and_the_keys_share_one_run(monkeypatch):
    calls, real = [], sweep.run
    monkeypatch.setattr(sweep, "run", lambda *args: calls.append(args) or real(*args))
    run = run_of(KNOBS, "once")
    figures_of(run), figures_of(run, depth="4"), figures_of(run, noise="0.2")
    assert run["leaves"] == run_of(KNOBS, "once")["leaves"]
    assert len(calls) == 1


def test_knobs_change_the_picture_and_never_the_keys():
    run = run_of(KNOBS)
    assert [knob[2:] for knob in run.draw().knobs] == [
        (["0", "2", "4", "none"], "0"),
        (["0", "0.2", "0.3"], "0.2"),
    ]
    turned, stepped = figures_of(run, noise="0")[0], figures_of(run, depth="2")
    assert turned.title.startswith("Not marked: Labels flipped 0.")
    assert turned.table.title == turned.title
    assert turned.note == "The tasks are marked at: Labels flipped 0.2."
    assert stepped[0].title == "Lab (your marked run)"
    assert [marker.label for marker in stepped[0].markers] == ["2"]
    assert stepped[1].title == "The tree at depth limit 2"
    shown = [float(row[3]) for row in stepped[0].table.rows]
    assert shown == [float(x) for x in run["held_out_error"]]
    assert shown != [float(row[3]) for row in turned.table.rows]


def test_rows_follow_the_variant_and_the_seed():
    problem = pose(lesson_of(SWEEP, SWEEP, SWEEP + 'seed = "lab"'), "Ada")
    first, other, same = (problem.value(name)["true_error"] for name in ("lab", "lab2", "lab3"))
    assert first == same != other
    assert first != run_of(SWEEP, "Bo")["true_error"]


def test_hidden_columns_are_for_formulas_alone():
    problem = pose(lesson_of(SWEEP + 'columns = ["held_out_error"]'))
    run = problem.value("lab")
    (plot,) = figures_of(run)
    assert plot.table.columns == ["Depth limit", "Held-out"]
    assert [line.name for line in plot.series] == ["Held-out"]
    assert list(problem.lesson.fixtures["lab"].describe(run)["rows"][0]) == [
        "depth",
        "held_out_error",
    ]
    assert run["leaves"][:2] == [1, 4]


def changed(setting):
    name = setting.split(" = ")[0]
    return re.sub(rf"(?m)^{name} = .*\n", "", SWEEP) + setting


@pytest.mark.parametrize(
    ("lab", "words"),
    [
        (changed('experiment = "swep"'), "Did you mean sweep?"),
        (changed('data = "chian"'), "Did you mean chain?"),
        (changed('data = "penguins"'), "Remove noise"),
        (changed('target = "Y"'), "has its own columns"),
        (changed("noise = 0.7"), "noise must be a number from 0 to 0.5"),
        (changed("train = 1"), "train must be a whole number from 2 to 100,000"),
        (changed("size = 2.5"), "size must be a whole number"),
        (changed("size = true"), "size must be a whole number"),
        (changed('size = "nothing"'), "Nothing is named nothing"),
        (changed("values = [3]"), "two or more"),
        (changed("values = [3, 1]"), "must rise"),
        (changed("values = [1, 1.0]"), "given twice"),
        (changed("values = [1, 2.5]"), "depth must be a whole number"),
        (changed('over = "noise"'), "cannot step through noise"),
        (changed('over = "size"'), "size must be a whole number"),
        (changed("swap = 3"), "takes no swap"),
        (changed('models = [{ name = "a" }]'), "takes no models"),
        (changed('require = ["true"]'), "never drawn again"),
        (changed('method = "forest"\nalpha = 0.1'), "never pruned"),
        (changed('prune = "one-se"\nalpha = 0.1'), "takes no alpha"),
        (changed("knobs = { nois = [0, 0.1] }"), "Did you mean noise?"),
        (changed("knobs = { noise = [0, 2] }"), "noise must be"),
        (changed('knobs = { noise = "all" }'), "needs a list"),
        (changed("knobs = { depth = [1, 2] }"), 'Write depth = "all"'),
        (changed("knobs = { trees = [1, 2] }"), "would do nothing"),
        (changed("train = 100000\nrepeats = 1000"), "the limit is 3,000,000"),
        (changed("repeats = 40\nknobs = { train = [10, 100000] }"), "the limit is 3,000,000"),
        (changed('train = 5000\nmethod = "forest"\ntrees = 1000'), "the limit is 3,000,000"),
        (changed('train = 50000\nknobs = { folds = [2, 90] }\nprune = "one-se"'), "3,000,000"),
        ('experiment = "resampling"\ndata = "xor"\nswap = 201', "Lower swap"),
        ('experiment = "irrelevant"\ndata = "xor"\nvalues = [5, 9]', "Only the chain"),
        ('experiment = "splits"\ndata = "xor"\nmodels = [{name = "a"}, {name = "a"}]', "two rows"),
        (
            'experiment = "splits"\ndata = "xor"\nmodels = [{name="a"}, {name="b", label="a"}]',
            "same label",
        ),
        ('experiment = "splits"\ndata = "birds.csv"', "needs target"),
    ],
)
def test_faults_are_found_without_running(lab, words):
    with pytest.raises(InputError, match=re.escape(words)) as caught:
        load(lesson_of(lab))
    assert caught.value.faults[0].line > 10


def test_a_lesson_s_labs_are_bounded_together():
    large = changed("train = 100000\nrepeats = 25")
    assert load(lesson_of(*[large] * 5))
    with pytest.raises(InputError, match="in all, and the limit is 15,000,000"):
        load(lesson_of(*[large] * 6))


@pytest.mark.parametrize(
    ("lab", "words"),
    [
        (changed('size = "a / b"'), "size must be a whole number"),
        (changed('columns = ["leafs"]'), "Did you mean leaves?"),
        ('experiment = "splits"\ndata = "penguins"\ntrain = 300', "needs 400 rows"),
        ('experiment = "resampling"\ndata = "penguins"\ntrain = 233', "needs 334 rows"),
        ('experiment = "splits"\ndata = "penguins"\ntarget = "body_mass_g"', "predict classes"),
        ('experiment = "cross-validation"\ndata = "xor"\ntrain = 3', "Lower folds"),
        ('experiment = "boosting"\ndata = "xor"\ntrain = 2\nvalues = [1, 2]', "lack a class"),
    ],
)
def test_faults_that_only_a_run_shows_name_the_lab(lab, words):
    with pytest.raises(InputError, match=rf"lesson\.toml:\d\d: .*{re.escape(words)}"):
        figures_of(run_of(lab))


def test_check_turns_each_knob_to_its_ends(tmp_path):
    lab = 'experiment = "splits"\ndata = "penguins"\nknobs = { train = [100, 300] }'
    path = tmp_path / "sample.toml"
    path.write_text(lesson_of(lab) + '\nshow = ["lab"]')
    (fault,) = check_file(path, variants=1)
    assert "needs 400 rows" in fault.message


def saved(folder, data):
    folder.mkdir(exist_ok=True)
    (folder / "lesson.toml").write_text(lesson_of(f'{FILE}"{data}"'))
    return folder / "lesson.toml"


def test_a_file_in_the_lesson_s_folder_is_read_and_read_again(tmp_path):
    (tmp_path / "birds.csv").write_bytes(PENGUINS.read_bytes())
    lesson = load_lesson(saved(tmp_path, "birds.csv"))
    built_in = run_of(FILE + '"penguins"').rows
    assert Problem(lesson).value("lab").rows == built_in
    (tmp_path / "birds.csv").write_text("sex,species,body_mass_g\n" + "f,a,1\nm,a,2\n" * 150)
    assert Problem(lesson).value("lab")["leaves"] == [2]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("../birds.csv", "outside the lesson's folder"),
        ("link.csv", "outside the lesson's folder"),
        ("missing.csv", "has no file"),
        ("large.csv", "5 MB"),
    ],
)
def test_other_files_are_refused(tmp_path, data, words):
    (tmp_path / "birds.csv").write_bytes(PENGUINS.read_bytes())
    path = saved(tmp_path / "course", data)
    (path.parent / "link.csv").symlink_to(tmp_path / "birds.csv")
    (path.parent / "large.csv").write_bytes(b"0" * (5 * 2**20 + 1))
    with pytest.raises(InputError, match=words):
        load_lesson(path)


def test_the_manual_s_examples_make_a_sound_lesson(tmp_path):
    (tmp_path / "first-lab.toml").write_text("\n".join(re.findall("(?s)```toml(.*?)```", MANUAL)))
    assert check_file(tmp_path / "first-lab.toml", variants=3, lab_runs=3) == []
    problem = Problem(load_lesson(tmp_path / "first-lab.toml"))
    assert len(figures_of(problem.value("rivals"))[0].series) == 2


def test_the_manual_names_every_experiment_and_setting():
    assert [name for name in (*EXPERIMENTS, *SETTINGS) if f"`{name}`" not in MANUAL] == []


@pytest.mark.parametrize(
    "setting", ["knobs = { noise = [0, 0.3] }", 'columns = ["held_out_error"]', "log = true"]
)
def test_how_a_lab_is_shown_changes_neither_its_values_nor_its_deal(setting):
    def dealt(settings):
        text = lesson_of(settings) + '\n[[exercises.tasks]]\nid = "size"\nkind = "number"\n'
        problem = pose(text + 'prompt = "?"\nkey = "lab.leaves[1]"', "Ada")
        run = problem.value("lab")
        return {field: run[field] for field in run}, Dealer(problem.lesson).deal(problem)

    assert dealt(SWEEP + setting) == dealt(SWEEP)
    assert dealt(SWEEP + "leaf_size = 9")[1] != dealt(SWEEP)[1]


def test_boosting_has_knobs_for_its_rounds_and_its_learning_rate():
    run = run_of(
        'experiment = "boosting"\ndata = "penguins"\ntrain = 200\nheld_out = 100\n'
        'values = [1, 10, 20]\nknobs = { rounds = "all", learning_rate = [0.03, 1] }'
    )
    slow, fast = (figures_of(run, learning_rate=rate)[0] for rate in ("0.03", "1"))
    assert fast.series[0].y[-1] < slow.series[0].y[-1]
    assert [marker.x for marker in figures_of(run, rounds="10")[0].markers] == [10]


def test_a_sweep_draws_its_tree_however_large():
    assert figures_of(run_of(KNOBS), depth="none")[1].title == "The tree at depth limit none"
