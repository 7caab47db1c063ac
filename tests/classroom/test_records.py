"""Starting a class, its settings, and what it remembers."""

import re
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from courseware.classroom.marking import ClassMarker
from courseware.classroom.records import Records
from tests.classroom.term import ADA, BO, IDS, LESSON, ROSTER, canvas, form, run, work
from tests.grading.handing_in import save


def test_a_new_class_works_and_overwrites_nothing(tmp_path):
    roster, folder = save(tmp_path / "export.csv", ROSTER), tmp_path / "ml"
    assert run("class", "new", folder, "--roster", roster).status == 0
    assert (folder / "submissions" / "week-1").is_dir()
    assert run("class", "grade", folder).out.endswith("week-1: 4 missing.\n")
    text = (folder / "class.toml").read_text()
    save(
        folder / "class.toml",
        text := text.replace('# id_column = "SIS User', 'id_column = "SIS Login'),
    )
    assert "(ada@example.edu)" in run("class", "grade", folder).out
    assert run("class", "new", folder, "--roster", roster).status == 2
    assert run("class", "grade", folder, "--output", folder / "class.toml").status == 2
    assert (folder / "class.toml").read_text() == text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("late_penalty = 10", "For 10%, write 0.1"),
        ("late_penality = 0.1", "Did you mean late_penalty?"),
        ('due = "Monday"', "Write a date and a time"),
        ('keep = "first"', "must be 'latest' or 'best'"),
        ('drop = ["price1"]', "Did you mean price-1?"),
        ('timezone = "UTC"', "Move it to the top"),
        ("learners.nobody.excused = true", "Nobody on the roster is nobody"),
        ('learners."Wei Chen".excused = true', "This may be Chen, Wei"),
        (f"learners.{ADA}.score = 3", "needs its reason"),
    ],
)
def test_faults_come_by_line(term, line, message):
    term.set(line)
    status, out, err = term.run("grade")
    assert (status, out) == (2, "")
    assert "class.toml:9: " in err
    assert message in err


def test_a_served_assignment_has_no_hand_outs(term, tmp_path):
    term.set('mode = "served"')
    assert term.run("hand-out", "--output", tmp_path / "out").status == 0
    assert not (tmp_path / "out").exists()


def test_a_form_is_marked_on_the_numbers_handed_out(term, tmp_path):
    ids = [f"s{number}" for number in range(30)]
    save(term.folder / "roster.csv", "\n".join(["learner", *ids]))
    term.run("hand-out", "--output", out := tmp_path / "out")
    blanks = {path: path.read_text() for path in out.rglob("*.toml")}
    term.hand_in("form.csv", form(*(("", id, id) for id in ids)))
    term.correct('id = "price-1"', 'id = "price-1"\ntolerance = 0.003')
    assert term.grade() == [4] * 30
    term.run("hand-out", "--output", out)
    assert term.grade() == [4] * 30

    def deals():
        return [path.read_text().split("deal = ")[1].split()[0] for path in blanks]

    kept = deals()
    assert all(deal in text for deal, text in zip(kept, blanks.values(), strict=True))
    term.run("hand-out", "--output", out, "--redeal")
    assert deals() != kept


def test_hand_outs_have_a_name_and_spare_work(term, tmp_path):
    term.run("hand-out", "--output", tmp_path)
    assert "Núñez, Bo" in (tmp_path / "week-1" / BO / f"{LESSON}.html").read_text()
    path = save(tmp_path / "week-1" / ADA / f"{LESSON}.toml", work(ADA))
    term.run("hand-out", "--output", tmp_path)
    assert path.read_text() == work(ADA)
    assert term.run("hand-out", "--output", term.folder / "submissions").status == 2


def test_a_regrade_says_whose_marks_changed_and_why(term):
    term.hand_in("a.zip", {canvas(ADA): work(ADA, ["price-3"]), canvas(BO): work(BO)})
    term.grade()
    term.correct('id = "price-3"', 'id = "price-3"\ntolerance = 0.95')
    term.grade()
    (change,) = term.book["changes"]
    assert (change["learner"], change["before"], change["after"]) == (ADA, "3 of 4", "4 of 4")
    assert change["why"] == f"The lesson {LESSON} was changed: price-3 from 0 to 1."
    term.grade()
    assert term.book["changes"] == []


def test_a_lab_is_kept_until_what_decides_it_changes(term, monkeypatch):
    lab, ran, outcome = "instability", [], ClassMarker._outcome
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {0}, raising=False)
    monkeypatch.setattr(ClassMarker, "_outcome", lambda *x: ran.append(x[1]) or outcome(*x))
    term.set(lessons=[lab])
    path = term.hand_in(canvas(ADA), work(ADA, lesson=lab))
    first = term.grade()
    path.rename(path := path.with_name(canvas(ADA, 9002)))
    assert (term.grade(), ran) == (first, [ADA])
    term.correct("format = 1", "format = 1 # Edited.", lab)
    assert (term.grade(), ran) == (first, [ADA] * 2)
    save(path, work(ADA, lesson=lab).split("[answers]")[0] + "[answers]")
    assert (term.grade()[0], ran) == (0, [ADA] * 3)


def test_records_are_private_and_versioned(term):
    term.grade()
    path = term.folder / "records.sqlite"
    assert path.stat().st_mode & 0o777 == 0o600
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 2")
    assert "Upgrade courseware" in term.run("grade").err
    save(path, "damaged" * 100)
    assert "restore a copy" in term.run("grade").err


def test_a_kill_or_a_second_run_leaves_records_whole(tmp_path):
    records = Records(tmp_path / "records.sqlite")

    def count(id):
        for _ in range(10):
            with records.changing("counts") as record:
                record["all"] = record.get("all", 0) + 1

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count, IDS))
    killed = (
        "import os, sys, pathlib; from courseware.classroom.records import Records\n"
        "with Records(pathlib.Path(sys.argv[1]))._transaction() as database:\n"
        " database.execute('UPDATE records SET value = zeroblob(9000000)'); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", killed, records.path]).returncode == 9
    assert records.read("counts") == {"all": 40}


def test_a_class_with_no_hand_out_on_moved_numbers_is_in_doubt_each_time(term):
    term.hand_in("form.csv", form(*(("2027-01-01 10:00", id, id) for id in IDS)))
    path = term.lessons / f"{LESSON}.toml"
    text = path.read_text(encoding="utf-8")
    renamed = re.sub(r'(?<=[.("])subtrees(?=[],)]|",|"]|"\ncolumns)', "nest", text)
    path.write_text(renamed, encoding="utf-8")
    assert term.grade() == term.grade() == ["error"] * 4
    path.write_text(text, encoding="utf-8")
    assert term.grade() == [4] * 4
