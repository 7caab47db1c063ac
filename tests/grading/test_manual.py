"""The examples in docs/grading.md do what it says."""

import json
import re
from pathlib import Path

from tests.grading.handing_in import graded

MANUAL = (Path(__file__).parents[2] / "docs" / "grading.md").read_text(encoding="utf-8")


def example(language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


def test_the_examples_pass_and_the_fields_are_all_there(tmp_path):
    printed = graded(tmp_path / "ada.toml", example("toml")).as_dict()
    (shown,) = json.loads(example("json"))["results"]
    assert printed["gate"] == "met"
    assert (printed.keys(), printed["tasks"][0].keys()) == (shown.keys(), shown["tasks"][0].keys())
