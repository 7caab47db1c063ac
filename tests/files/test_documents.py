import json
import os

import pytest
import tomli
from hypothesis import given
from hypothesis import strategies as st

from courseware.files import InputError
from courseware.files.documents import SIZE_LIMIT, parse_json, parse_toml, read_text
from courseware.files.lines import locate
from courseware.files.writing import loggable, printable, replacing, toml_string

TOML = '''# a = 0
a = """
b = 1
"""
"c d" = [
  1979-05-27 07:32:00,
  { e = "]" },
]
[[f]]
g.h = 1
[[f]]
[f.i]
"j\\u002dk" = 2
'''


@pytest.mark.parametrize(
    ("place", "line"),
    [
        (("a",), 2),
        (("b",), 1),
        (("c d", 1, "e"), 7),
        (("f", 0, "g", "h"), 10),
        (("f", 1), 11),
        (("f", 1, "i", "absent"), 12),
        (("f", 1, "i", "j-k"), 13),
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_the_line_of_a_key(place, line, ending):
    assert parse_toml("f", TOML.replace("\n", ending), str).line(*place) == line


@given(st.lists(st.text(), min_size=1, max_size=6, unique=True))
def test_any_key_is_found_on_its_line(keys):
    toml = parse_toml("f", "\n".join(f"{toml_string(key)} = 1" for key in keys), str)
    as_json = parse_json("f", json.dumps(dict.fromkeys(keys, "}"), indent=1))
    for line, key in enumerate(keys, start=1):
        assert (toml.line(key), as_json.line(key)) == (line, line + 1)


def test_deep_nesting_does_not_multiply_the_places_kept():
    text = '{"a":\n' + "[" * 300 + "1," * 5000 + "1" + "]" * 300 + ',\n"b": 1}'
    lines = locate(text)
    assert (lines["a",], lines["b",]) == (1, 3)
    assert len(lines) < 50


def fault_of(read, *arguments):
    with pytest.raises(InputError) as caught:
        read(*arguments)
    (fault,) = caught.value.faults
    return fault


@pytest.mark.parametrize(
    ("source", "cure"),
    [
        ("x = 1/2 # half", 'Write x = "1/2".'),
        ("x = [T0, T1]", 'Write x = ["T0", "T1"].'),
        ("x = “T0”", "curly quotes"),
        ("```toml", "Remove the line"),
        ('x\xa0= "1"', "no-break space"),
        ("x = 1\ry = 2", "CR alone"),
        ("x =", "x has no value"),
        ('x = "\\alpha"', "single quotes"),
        ("a = 2", "a is given twice"),
        ('x = "open', "close every quote"),
    ],
)
def test_broken_toml_is_told_its_cure(source, cure):
    fault = fault_of(parse_toml, "f", f"a = 1\n{source}\n", str)
    assert fault.line == 2
    assert cure in fault.message


@pytest.mark.parametrize(
    ("text", "line", "cure"),
    [
        ('{"a": 1,\n"a": 2}', 2, "a is given twice"),
        ('{\n"a": 1/2}', 2, "not valid JSON"),
        pytest.param("[" * 100_000, None, "nested too deeply", id="deep"),
    ],
)
def test_broken_json_is_told_its_cure(text, line, cure):
    fault = fault_of(parse_json, "f", text)
    assert fault.line == line
    assert cure in fault.message


def test_a_long_table_under_a_deep_name_is_refused():
    text = f"[{'a.' * 900}a]\n" + "".join(f"k{n} = 1\n" for n in range(10_000))
    assert "nested too deeply" in fault_of(parse_toml, "f", text, str).message


def test_json_numbers_stay_as_typed():
    assert parse_json("f", "[0.10, 1e-2, 7, NaN]").data == ["0.10", "1e-2", "7", "NaN"]


def test_reading_text(tmp_path):
    path = tmp_path / "f"
    path.write_bytes(b"a" * SIZE_LIMIT)
    assert len(read_text(str(path))) == SIZE_LIMIT
    path.write_bytes(b"a" * (SIZE_LIMIT + 1))
    assert "1 MB" in fault_of(read_text, str(path)).message
    path.write_bytes("a\nZoë".encode("cp1252"))
    assert fault_of(read_text, str(path)).line == 2
    assert "cannot be read" in fault_of(read_text, str(tmp_path)).message


@given(st.text())
def test_any_text_survives_as_a_toml_string_and_prints_on_one_line(text):
    assert tomli.loads(f"a = {toml_string(text)}") == {"a": text}
    assert len(printable(text).splitlines()) <= 1


def test_a_log_line_holds_no_runner_command():
    assert loggable("a ##[error] ##vso[task] ## b") == "a ##\\[error] ##vso\\[task] ## b"


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    path = tmp_path / "marks.csv"
    path.touch(0o600)
    with replacing(path) as stream:
        stream.write(b"new")
    assert (path.read_bytes(), os.stat(path).st_mode & 0o777) == (b"new", 0o600)
