"""Sound lessons, and a way to spoil them."""

from courseware.authoring.checking import check_file
from courseware.authoring.scaffold import starter
from courseware.course.catalog import BUNDLED

TRIP = starter("trip")
PRUNING = (BUNDLED / "cost-complexity.toml").read_text(encoding="utf-8")
HERE = "# here"

SMALL = """\
format = 1
id = "small"
title = "Small"
brief = "Divide."

[fixtures.given]
kind = "parameters"
labels = { top = "Top", bottom = "Bottom" }

[fixtures.given.values]
top = { value = 0.12, vary = "between(0.1, 0.9, 0.01)" }
bottom = { value = 5, vary = "between(3, 9)" }
share = "top / bottom"

[prediction]
prompt = "Will it shrink?"
options = [{ id = "yes", right = "share < top" }, { id = "no", right = "share >= top" }]

[[exercises]]
intro = "Go on."
show = ["given"]
hints = [{ after = 1, question = "Which is on top?" }]

[[exercises.tasks]]
id = "ratio"
kind = "number"
prompt = "What is the ratio?"
key = "share"

[[exercises]]
hints = [{ after = 2, answer = true }]

[[exercises.tasks]]
id = "size"
kind = "choice"
prompt = "How big is the top?"
options = ["low", "high", { id = "neither", why = "Look again." }]
key = "'low' if top < 0.5 else 'high'"
"""


def edited(text, *changes):
    for old, new in changes:
        assert old in text, old
        text = text.replace(old, new, 1)
    return text


def faults_in(folder, text, *changes, variants=20):
    path = folder / "lesson.toml"
    path.write_text(edited(text, *changes), encoding="utf-8")
    return check_file(path, variants)


def assert_faults(folder, text, changes, *words, variants=20):
    """One fault at each line marked `# here`, with these words in turn, and no other fault."""
    text = edited(text, *changes)
    faults = faults_in(folder, text, variants=variants)
    marked = [number for number, line in enumerate(text.splitlines(), 1) if HERE in line]
    assert [fault.line for fault in faults] == marked, faults
    for fault, word in zip(faults, words, strict=True):
        assert word in fault.message


def with_tasks(count):
    """A sound lesson with so many more tasks in its last exercise."""
    task = (
        '[[exercises.tasks]]\nid = "t{0}"\nkind = "number"\nkey = "top * {0} + {0}000"\n'
        'prompt = "Of {{bottom}}?"\nworking = "Add {{top * {0}}}."\n'
    )
    return SMALL + "".join(map(task.format, range(2, count + 2)))
