import csv
import io
import json
import re
from html import unescape
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup
from junitparser import Error, Failure, JUnitXml, Skipped
from markdown_it import MarkdownIt

import courseware
from courseware.files import Fault
from courseware.grading.finding import REPORT
from courseware.grading.results import Account
from courseware.reports import FORMATS, render
from tests.grading.classes import write_files
from tests.grading.handing_in import answer_text, command, save
from tests.samples import lesson_with

HOSTILE = "::error::x\n::stop-commands::y\r\x1b[2J\0<script>a</script> ##[group] | [l](u) *b* 5%"


@pytest.fixture(autouse=True)
def summary(tmp_path_factory, monkeypatch):
    path = tmp_path_factory.mktemp("job") / "summary.md"
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(path))
    return path


@pytest.fixture
def folder(tmp_path):
    save(tmp_path / "a.toml", answer_text(learner="007"))
    save(tmp_path / "b,1.toml", answer_text({"price-2": "0.026"}, learner="=1+1"))
    save(tmp_path / "c.toml", "\nprice-1 = .5")
    return tmp_path


def report(path, format, *options):
    return command(path, "--format", format, *options).out


def junit(text):
    return JUnitXml.fromstring(text.encode())


def annotations(text):
    found = re.findall(r"(?m)^::(\w+) (.*?)::(.*)$", text)
    return [
        (level, {k: unquote(v) for k, v in (p.split("=", 1) for p in at.split(","))}, unquote(said))
        for level, at, said in found
    ]


def gradebook(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def test_text(folder):
    lines = report(folder, "text").splitlines()
    assert [line.split()[0] for line in lines[:5]] == ["PASS", "FAIL", "✗", "ERROR", "!"]
    assert lines[-1] == "3 submissions: 1 met the gate, 1 did not, 1 could not be graded."
    assert any("1 × no-division (price-2)" in line for line in lines)


def test_json_has_the_contract_fields_even_for_a_broken_file(folder):
    results = json.loads(report(folder, "json"))["results"]
    fields = {"file", "learner", "lesson", "variant", "gate", "score", "max_score", "errors"}
    assert all(fields | {"tasks"} <= result.keys() for result in results)
    assert [result["gate"] for result in results] == ["met", "not-met", "error"]
    wanted = {"id": "price-2", "status": "wrong", "given": "0.026", "slip": "no-division"}
    assert wanted.items() <= results[1]["tasks"][1].items()


def test_junit_counts_agree_with_an_independent_reader(folder):
    read = junit(report(folder, "junit"))
    stated = [(each.tests, each.failures, each.errors, each.skipped) for each in (read, *read)]
    read.update_statistics()
    assert stated == [
        (each.tests, each.failures, each.errors, each.skipped) for each in (read, *read)
    ]
    assert stated[0] == (9, 1, 1, 0)
    faults = [(case.name, type(r)) for suite in read for case in suite for r in case.result]
    assert faults == [("price-2", Failure), ("submission", Error)]


def test_github_annotates_the_line_of_the_answer(folder, summary):
    found = annotations(report(folder, "github"))
    assert [(level, at["file"], at["line"]) for level, at, _ in found] == [
        ("error", str(folder / "b,1.toml"), "5"),
        ("error", str(folder / "c.toml"), "2"),
    ]
    assert "1 met the gate, 1 did not" in summary.read_text(encoding="utf-8")


def test_the_job_summary_is_added_to_and_kept_within_its_limit(tmp_path, summary, monkeypatch):
    monkeypatch.setattr("courseware.reports.github.SUMMARY_LIMIT", 4000)
    summary.write_text("Before.\n")
    report(write_files(tmp_path, 60), "github")
    written = summary.read_bytes()
    assert written.startswith(b"Before.")
    assert len(written) < 4100
    assert b"does not fit" in written


def test_two_runs_in_one_step_share_the_summarys_limit(tmp_path, summary, monkeypatch):
    monkeypatch.setattr("courseware.reports.github.SUMMARY_LIMIT", 4000)
    for _ in range(2):
        report(write_files(tmp_path, 60), "github")
    assert summary.stat().st_size < 4200


def test_gradescope(folder):
    read = json.loads(report(folder / "b,1.toml", "gradescope"))
    assert read["score"] == sum(test["score"] for test in read["tests"]) == 3
    assert sum(test["max_score"] for test in read["tests"]) == 4
    assert [t["name"] for t in read["tests"] if t["status"] == "failed"] == ["price-2", "Gate"]
    assert read["output_format"] == "text"


def test_handing_in_more_files_never_raises_a_gradescope_score(folder):
    (folder / "c.toml").unlink()
    assert json.loads(report(folder, "gradescope"))["score"] == 3


def test_the_gradebook(folder):
    text = report(folder, "csv")
    assert text.startswith("\ufeff")
    assert text.count("\r\n") == text.count("\n") == 4
    assert [(r["learner"], r["gate"], r["score"], r["price-2"]) for r in gradebook(text)] == [
        ("007", "met", "4", "1"),
        ("'=1+1", "not-met", "3", "0"),
        ("c", "error", "", ""),
    ]


def test_an_optional_task_fails_no_build(tmp_path):
    tasks = ['kind = "number"\nkey = 1', 'kind = "number"\nkey = 2\nrequired = false']
    pin = ("--lesson", save(tmp_path / "lesson.toml", lesson_with(*tasks)))
    file = save(tmp_path / "a.toml", "[answers]\nq1 = 1\nq2 = 9")
    assert command(file, *pin).status == 0
    (suite,) = junit(report(file, "junit", *pin))
    assert [type(result) for case in suite for result in case.result] == [Skipped]
    assert all(result.text.startswith("wrong (9)") for case in suite for result in case.result)
    assert [level for level, *_ in annotations(report(file, "github", *pin))] == ["notice"]


@pytest.mark.parametrize("format", FORMATS)
def test_no_format_gives_a_key_away(tmp_path, format, summary):
    wrong = {"price-1": "0.9", "price-2": "0.026", "price-3": '"?"', "grid": '"T3 T3 T3 T3"'}
    for name in "ab":
        save(tmp_path / f"{name}.toml", answer_text(wrong, prediction="endless"))
    summary.touch()
    text = report(tmp_path, format) + summary.read_text(encoding="utf-8")
    assert not re.search(r"0053|2/375|\.013|\.054|T0\W+T1\W+T2", text)
    assert ("each of these in turn" in text) == (format == "html")


@pytest.mark.parametrize("format", [format for format in FORMATS if format != "html"])
def test_a_learner_cannot_try_out_predictions_before_the_gate(tmp_path, format):
    def printed(prediction):
        for name in "ab":
            save(tmp_path / f"{name}.toml", answer_text({"grid": None}, prediction=prediction))
        return report(tmp_path, format)

    assert printed("3").replace("3", "4") == printed("4").replace("3", "4")


@pytest.fixture
def hostile(tmp_path):
    about = {"learner": HOSTILE, "prediction": HOSTILE, "takeaway": HOSTILE}
    save(tmp_path / "::a\n.toml", answer_text({"price-2": json.dumps(HOSTILE)}, **about))
    save(tmp_path / "b.toml", answer_text(variant=HOSTILE, **about))
    save(tmp_path / "c.toml", answer_text({json.dumps(HOSTILE): "1"}))
    save(tmp_path / "d.json", json.dumps({"lesson": HOSTILE, "learner": "\ud800", "answers": {}}))
    save(tmp_path / "e.json", '{"lesson": "cost-complexity", "answers": {"grid": "\\udfff"}}')
    return tmp_path


@pytest.mark.parametrize("format", FORMATS)
def test_learners_text_cannot_act_in_a_terminal_or_a_log(hostile, format):
    text = report(hostile, format).replace("\r\n", "\n")
    assert not re.search(r"[\0-\t\x0b-\x1f]|##\[", text)
    commands = [line for line in text.splitlines() if line.lstrip().startswith("::")]
    assert len(commands) == len(annotations(text) if format == "github" else [])
    assert not any(line.startswith(("::error::", "::stop")) for line in commands)


def test_learners_text_stays_text_in_markup(hostile, summary):
    assert json.loads(report(hostile, "json"))["results"][0]["learner"] == HOSTILE
    assert "<script>a</script> ##[group]" in next(iter(junit(report(hostile, "junit")))).name
    report(hostile, "github")
    rendered = MarkdownIt("commonmark").enable("table").render(summary.read_text(encoding="utf-8"))
    for page in (report(hostile, "html"), rendered):
        soup = BeautifulSoup(page, "html.parser")
        assert not soup.select("script, em, a[href='u']")
        assert "<script>a</script>" in soup.text
    assert len(soup.select("tbody tr")) == 5


@pytest.fixture
def graded(tmp_path):
    (result,) = courseware.grade(save(tmp_path / "a.toml", answer_text({"price-2": "0.026"})))
    return result


@pytest.fixture
def doubtful(graded):
    """An error that still lists its tasks."""
    fault = Fault(graded.file, 1, "These answers fit other numbers.")
    return graded._replace(gate="error", score=None, errors=(fault,))


def written(format, *results):
    return "".join(render(format, results))


READ_BY_PEOPLE = [format for format in FORMATS if format != "json"]


@pytest.mark.parametrize("format", READ_BY_PEOPLE)
def test_an_error_gives_its_cause_and_no_mark(doubtful, format, summary):
    summary.touch()
    text = written(format, doubtful) + summary.read_text(encoding="utf-8")
    assert "These answers fit other numbers." in text
    assert not re.search(r'\d of 4|price-2|"score"', text)


def test_an_error_is_blank_in_the_gradebook_and_in_no_statistic(graded, doubtful):
    rows = gradebook(written("csv", graded, doubtful))
    assert [(row["score"], row["price-1"]) for row in rows] == [("3", "1"), ("", "")]
    assert "0 of 2 met the gate" in written("text", graded, graded, doubtful)
    soup = BeautifulSoup(written("html", graded, graded, doubtful), "html.parser")
    assert "0% 0 of 2" in soup.select_one(".tiles").text
    read = junit(written("junit", graded, doubtful))
    assert (read.tests, read.failures, read.errors) == (5, 1, 1)
    assert json.loads(written("gradescope", graded, doubtful)).keys().isdisjoint({"score", "tests"})


@pytest.mark.parametrize("format", READ_BY_PEOPLE)
def test_warnings_and_the_learners_own_account_reach_every_format(graded, doubtful, format):
    for result in (graded, doubtful):
        assert "own account" not in written(format, result)
        told = result._replace(warnings=("Marked as s3.",), account=Account(7, 1, True))
        text = unescape(written(format, told))
        assert "Marked as s3." in text
        if format == "csv":
            assert list(gradebook(text)[0].items())[-3:] == [
                ("self_reported_attempts", "7"),
                ("self_reported_hints", "1"),
                ("self_reported_assisted", "yes"),
            ]
        else:
            assert (
                "learner's own account, which is unproven: 7 attempts, 1 hint read, assisted"
                in text
            )


@pytest.mark.parametrize("format", ["csv", "gradescope"])
def test_a_report_is_known_by_its_first_bytes(graded, doubtful, format):
    assert all(REPORT.match(written(format, result).encode()) for result in (graded, doubtful))
