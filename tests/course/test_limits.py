"""Values that multiply in size are refused at once, and work grows no faster than the lesson."""

import tracemalloc

import pytest

from courseware.authoring.checking import check_file
from courseware.grading.marking import Marker
from tests.samples import lesson_with, pose

TASK = 'kind = "number"\nkey = "a / b"'
LEVELS = range(1, 16)


def chain(step, first="[a, b]", levels=LEVELS):
    """Values v0, v1 and so on, each made by `step` from the one before, which it calls X."""
    lines = (f'v{n} = "{step.replace("X", f"v{n - 1}")}"' for n in levels)
    return "\n".join(["a = 6", "b = 4", f'v0 = "{first}"', *lines])


def tables(cell):
    def table(n, value):
        rows = ", ".join(f'{{ name = "r{n}_{row}", x = {value} }}' for row in range(6))
        return f'[fixtures.t{n}]\nkind = "scores"\nrows = [{rows}]'

    return "\n".join([table(0, 1), *(table(n, f'"{{t{n - 1}{cell}}}"') for n in LEVELS)])


def groups():
    def group(n):
        values = "\n".join(f'g{n}_{k} = "{f"g{n - 1}" if n else 1}"' for k in range(6))
        return f'[fixtures.g{n}]\nkind = "parameters"\n[fixtures.g{n}.values]\n{values}'

    return "\n".join(map(group, range(16)))


LIST, TEXT = "at most 10,000 items", "over 2,000,000 characters"
CASES = {
    "lists": ("{v15}", LIST, {"values": chain("[X, X, X, X]")}),
    "quantities": ("{v15}", LIST, {"values": chain("distinct([X, [X], [X, X], [X, X, X]])")}),
    "columns": ("{t15.x}", LIST, {"fixtures": tables(".x")}),
    "rows": ("{t15.x}", LIST, {"fixtures": tables(".rows")}),
    "tables": ("{t15.x}", LIST, {"fixtures": tables("")}),
    "fixtures": ("{g15}", LIST, {"fixtures": groups()}),
    "words": ("{v5}", LIST, {"values": chain("[X, X, X, X]", f"'{'w' * 1900}'", range(1, 6))}),
    "placeholders": ("{v5}" * 5000, TEXT, {"values": chain("[X, X, X, X]", levels=range(1, 6))}),
}


@pytest.mark.parametrize(("brief", "limit", "parts"), CASES.values(), ids=CASES)
def test_a_value_that_multiplies_is_refused_by_a_stated_limit(tmp_path, brief, limit, parts):
    path = tmp_path / "sample.toml"
    path.write_text(lesson_with(TASK, **parts).replace("Brief.", brief), encoding="utf-8")
    faults = check_file(path)
    assert faults
    assert all(limit in fault.message and fault.line for fault in faults)


def test_a_long_table_of_plain_cells_is_within_the_limits():
    cells = ", ".join(f"c{column} = {column}" for column in range(12))
    rows = ", ".join(f'{{ name = "r{row}", {cells} }}' for row in range(1000))
    table = f'[fixtures.t]\nkind = "scores"\nrows = [{rows}]'
    problem = pose(lesson_with('kind = "number"\nkey = "sum(t.c2)"', fixtures=table))
    assert problem.questions["q1"].key == 2000


def test_memory_for_wrong_answers_is_linear_in_the_tasks_of_an_exercise():
    def peak(count):
        tasks = (f'kind = "number"\nkey = "a * {n} + b"' for n in range(count))
        problem = pose(lesson_with(*tasks))
        tracemalloc.start()
        try:
            marks, _ = Marker(problem).mark(dict.fromkeys(problem.questions, "-0.317"))
            assert {mark.status for mark in marks.values()} == {"wrong"}
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(240) < 5 * peak(60)
