"""The example on Bayes' rule, which has no prediction, wherever a lesson can go."""

import base64
import io
import json
import re
from fractions import Fraction
from pathlib import Path
from zipfile import ZipFile

import pytest

from courseware.authoring.checking import check_file
from courseware.cli import main
from courseware.exports import canvas, moodle, worksheet
from courseware.exports.batch import Batch
from courseware.exports.worked_key import worked_key
from courseware.flow.events import Check, Predict, Visit
from courseware.flow.session import Refused
from courseware.flow.store import Store
from courseware.grading.writing import key_answers
from courseware.view.page import Place
from courseware.view.source import LocalSource
from tests.authoring.lessons import assert_faults
from tests.exports import readers
from tests.samples import load, pose
from tests.tui.driving import driven, learning

PATH = Path(__file__).parents[2] / "docs" / "examples" / "bayes-rule.toml"
TEXT = PATH.read_text("utf-8")
DATA = "\ufeffTruth,Tests positive,Tests negative\r\nIll,90,10\r\nWell,24,276\r\n".encode()
WORD_HINTS = "hints = [{ after = 2, answer = true }]"
DOWNLOAD = 'download = ["trial"]'


def test_it_is_short_and_sound():
    assert len(TEXT.splitlines()) < 80
    assert check_file(PATH) == []
    assert pose(TEXT).questions["posterior"].key == Fraction(180, 180 + 784)


def test_it_has_no_commit_stage():
    source = LocalSource(load(TEXT), None, Store(None))
    page = source.view(Place("commit"))
    assert [step.stage for step in page.steps] == ["brief", "work", "verdict", "gate", "carry"]
    assert (page.place.stage, page.onward.place.stage) == ("brief", "work")
    for action in (Predict("yes"), Visit("commit")):
        with pytest.raises(Refused):
            source.send(action)
    source.send(Check(key_answers(pose(TEXT))))
    assert "19% at the clinic" in source.view(Place("verdict")).body.text


def test_without_a_terminal(tmp_path, capsys):
    for _ in range(2):
        main(["show", str(PATH), "--download", str(tmp_path / "data"), "--format", "json"])
        assert json.loads(capsys.readouterr().out)["prediction"] is None
    saved = {path.name: path.read_bytes() for path in (tmp_path / "data").iterdir()}
    assert saved == {"bayes-rule-trial.csv": DATA, "bayes-rule-trial-2.csv": DATA}
    main(["answers", str(PATH), "--variant", "Ada", "--key", "--output", str(tmp_path / "a.toml")])
    assert "prediction" not in (tmp_path / "a.toml").read_text()
    assert main(["grade", str(tmp_path / "a.toml"), "--course", str(PATH.parent)]) == 0


def test_exports_carry_the_brief_the_data_and_the_hints():
    batch = Batch(load(TEXT))
    ((cloze,),) = readers.moodle(moodle.export(batch)).values()
    package, sheet = canvas.export(batch), worksheet.export(batch).decode()
    items = [item for group in readers.canvas(package) for item in group.items]
    archive = ZipFile(io.BytesIO(package))
    assert [archive.read(name) for name in archive.namelist() if name.endswith(".csv")] == [DATA]
    assert [*cloze.files.values()] == [DATA]
    assert base64.b64decode(re.search(r'base64,(.*?)"', sheet)[1]) == DATA
    for text in (cloze.text, items[0].text, sheet):
        assert "tried on 400 people" in text
        assert not re.search("Predict|Illustrative", text)
    hint = "Which row holds the ill?"
    assert [gap.match("77")[1] == hint for gap in cloze.gaps[0:3:2]] == [True, False]
    assert [item.respond("77")[1] != [] for item in items[0:3:2]] == [True, False]
    assert hint in worked_key(batch).decode()


@driven
async def test_in_the_terminal(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with learning(str(PATH)) as me:
        await me.sees("Start the work", without=["Commit"])
        await me.press("enter")
        await me.sees("Your data: bayes-rule-trial.csv")
        await me.press("ctrl+s", *"0.5", "enter", "tab", *"Specificity", "enter")
        await me.sees("That one is about the well.")
        await me.press(*"bias", "enter", "f2")
        await me.sees("The answer for task 1.2 is open", "Hint 1 for task 1.1 is open")
        await me.press("a")
        await me.sees("Answer: sensitivity", without=["Answer: 0.9"])
    assert (tmp_path / "bayes-rule-trial.csv").read_bytes() == DATA


MISTAKES = {
    "text holds the key of term": ('share called?"', 'share, the Recall?" # here'),
    "shows the key of term": (WORD_HINTS, 'hints = [{ after = 1, question = "{term}" }] # here'),
    "holds the key of term": ('"From the trial to the clinic"', '"The answer is recall" # here'),
    "no word": ('["sensitivity", "recall", "true positive rate", "hit rate"]', '[" "] # here'),
    "before any attempt": (WORD_HINTS, "hints = [{ after = 0, answer = true }] # here"),
    "Put the answer last": (
        WORD_HINTS,
        'hints = [{ after = 1, answer = true }, { after = 2, question = "So?" }] # here',
    ),
    "can reach this rung": ("part_credit = true", "hints = [{ after = 15, answer = true }] # here"),
    "key of false-alarms": (WORD_HINTS, f'{WORD_HINTS}\nworking = "The answer is 0.08." # here'),
    "Only a table": (DOWNLOAD, 'download = ["clinic"] # here'),
    "by their names": (DOWNLOAD, 'download = ["trial.csv"] # here'),
    "Nothing is named trail": (DOWNLOAD, 'download = ["trail"] # here'),
    "no setting part_credit": ('tolerance = "2%"', "part_credit = true # here"),
}


@pytest.mark.parametrize("words", MISTAKES)
def test_check_finds_each_mistake(tmp_path, words):
    assert_faults(tmp_path, TEXT, [MISTAKES[words]], words)


def test_check_finds_a_key_in_a_data_file(tmp_path):
    table = "[fixtures.extra]\nkind = 'scores'\nrows = [{ name = 'All', rate = '{detected}' }]\n"
    changes = [
        ("[[exercises]]", f"{table}[[exercises]]"),
        (DOWNLOAD, "download = ['extra'] # here"),
    ]
    assert_faults(tmp_path, TEXT, changes, "shows the key of detected")


def test_a_word_may_be_taught_or_offered_among_others(tmp_path):
    changes = [("A test was", "Recall matters. A test was"), ("called?", "called: recall or F1?")]
    assert_faults(tmp_path, TEXT, changes)
