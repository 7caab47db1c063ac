"""Lessons that try an exporter, and a way to run one."""

import json
from importlib import import_module

from courseware.exports.batch import Batch
from tests.samples import FRAME, lesson_with, load

ODD = r"<b>x</b> & {1:SA:=y} ~a #b \} =c %50% (y) ]]> [part1] \(x\) $$ &amp; 2*a*b"
ODD_TOML = json.dumps(ODD.replace("{", "{{").replace("}", "}}"))

EVERY_KIND = lesson_with(
    'kind = "number"\nkey = "2 / 375"\nweight = 0.5',
    'kind = "number"\nkey = "a * b + 4"\nunit = "points"\ntolerance = 0.5',
    'kind = "number"\nkey = "b / a"\ntolerance = 0',
    'kind = "number"\nkey = "0 - 11.7"\ntolerance = 0.02\n'
    'slips = [{ id = "near", value = "0 - 11.73", feedback = "Near." }]',
    'kind = "choice"\noptions = [0, 4, 6]\nkey = "[a, b]"',
    'kind = "number"\nkey = "q5 * 10"\ntolerance = 0',
    'kind = "several"\noptions = ["x", "y", "z", "w"]\nkey = "[\'x\', \'z\', \'w\']"',
    'kind = "ordering"\noptions = ["first", "second", "third"]',
    'kind = "grid"\noptions = [1, 2, 3]\ncolumns = [1, 2]\nkey = "[column, 2]"',
    'kind = "text"',
)

ODD_TEXT = f"""{FRAME.replace('"Sample"', json.dumps(ODD))}
[[exercises]]
title = {ODD_TOML}
intro = "2*a*b, R_α and R_β, R[t](x), **bold**, <script>alert(1)</script>"
hints = [{{ after = 1, question = {ODD_TOML} }}]
[[exercises.tasks]]
id = "one"
kind = "choice"
prompt = {ODD_TOML}
options = [{{ id = "a", text = {ODD_TOML}, why = {ODD_TOML} }}, {{ id = "=b", right = true }}]
[[exercises.tasks]]
id = "two"
kind = "grid"
prompt = {ODD_TOML}
heading = {ODD_TOML}
options = [{{ id = "a", text = {ODD_TOML} }}, "b"]
columns = [1, 2]
key = "'a'"
"""

LINKED = f"""{FRAME}
[fixtures.given]
kind = "parameters"
values.a = {{ value = 600, vary = "between(100, 900, 1)" }}
[[exercises]]
intro = "A tree has {{a}} leaves."
tasks = [{{ id = "half", kind = "number", prompt = "Half of them?", key = "a / 2" }}]
[[exercises]]
after = ["half"]
tasks = [{{ id = "more", kind = "number", prompt = "And seven more?", key = "half + 7" }}]
[[exercises]]
intro = "Something else."
tasks = [{{ id = "apart", kind = "number", prompt = "Two and two?", key = "2 + 2" }}]
"""


CHAIN = f"""{FRAME}
[fixtures.given]
kind = "parameters"
values = {{ a = 600, b = 7 }}
[[exercises]]
tasks = [
  {{ id = "half", kind = "number", prompt = "Of {{a}} leaves, half?", key = "a / 2" }},
  {{ id = "apart", kind = "number", prompt = "Two and two?", key = "2 + 2" }},
  {{ id = "third", kind = "number", prompt = "A third of the leaves?", key = "a / 3" }},
  {{ id = "more", kind = "number", prompt = "That and {{b}} more?", key = "third + b" }},
  {{ id = "why", kind = "text", prompt = "Why so many?" }},
  {{ id = "later", kind = "number", prompt = "Twice {{b}}?", key = "2 * b" }},
]
"""


def exported(target, lesson, variants=(None,), roster=None):
    """The file's bytes, and the batch with its notes."""
    batch = Batch(load(lesson) if isinstance(lesson, str) else lesson, variants, roster)
    return import_module(f"courseware.exports.{target}").export(batch), batch
