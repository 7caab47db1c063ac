"""The commands and settings in docs/class.md do what it says."""

import re
import shlex
from pathlib import Path

from tests.classroom.term import ADA, BO, ROSTER, canvas, run, work, zipped
from tests.grading.handing_in import save

MANUAL = (Path(__file__).parents[2] / "docs" / "class.md").read_text(encoding="utf-8")
TEXT_TASK = '\n[[exercises]]\ntasks = [{ id = "why", kind = "text", prompt = "Why?" }]\n'


def test_the_path_through_a_term(tmp_path, monkeypatch, term):
    monkeypatch.chdir(tmp_path)
    save(Path("roster.csv"), ROSTER)
    lesson = term.lessons / "weakest-link.toml"
    save(lesson, lesson.read_text(encoding="utf-8") + TEXT_TASK)
    settings = Path("ml101/class.toml")
    for language, block in re.findall(r"```(sh|toml)\n(.*?)```", MANUAL, re.DOTALL):
        if language == "toml":
            save(settings, block if "format = 1" in block else f"{settings.read_text()}\n{block}")
            files = {canvas(ADA): work(ADA), canvas(BO, late=True): work(BO)}
            save(Path("ml101/submissions/week-1/submissions.zip"), zipped(files))
            continue
        for line in block.splitlines():
            ran = run("--course", term.lessons, *shlex.split(line, comments=True)[1:])
            assert ran.status == (1 if " grade " in line else 0), (line, ran.err)
    assert f'"{BO}","Núñez, Bo","bo@example.edu",3.6,' in Path("marks.csv").read_text()
    assert Path(f"hand-outs/week-1/{ADA}/cost-complexity.html").exists()
    assert "Answer:" in Path(f"feedback/{ADA}.html").read_text()
