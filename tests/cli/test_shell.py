import shutil
import subprocess
from importlib.metadata import version

import pytest

from courseware.cli import main


def test_version(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"courseware {version('courseware')}\n"


@pytest.mark.skipif(
    not shutil.which("bash") or subprocess.run(["bash", "-c", "((BASH_VERSINFO > 3))"]).returncode,
    reason="needs bash 4",
)
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("gr", "grade"),
        ("learn cost", "cost-complexity"),
        ("grade --format ju", "junit"),
        ("grade ad", "ada.toml"),
        ("export weakest-link --to mo", "moodle"),
    ],
)
def test_bash_completes(capsys, tmp_path, typed, offered):
    (tmp_path / "ada.toml").touch()
    assert main(["completion", "bash"]) == 0
    script = f"""{capsys.readouterr().out}
        COMP_WORDS=(courseware {typed}); COMP_CWORD={len(typed.split())}
        _shtab_courseware; echo "${{COMPREPLY[@]}}"
    """
    done = subprocess.run(["bash"], input=script, capture_output=True, text=True, cwd=tmp_path)
    assert done.stdout.split() == [offered]
