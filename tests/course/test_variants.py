from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courseware.course.loading import lesson_from, parse_lesson
from courseware.course.tasks.number import crowded
from courseware.course.variants import Poser
from courseware.files import InputError
from tests.samples import lesson_with, load, pose

RANGES = 'a = { value = 6, vary = "between(1, 6)" }\nb = { value = 4, vary = "between(1, 6)" }'
SUM = 'kind = "number"\nkey = "a + b"'


def drawn(text, count=60):
    poser = Poser(load(text))
    return {(p.value("a"), p.value("b")) for p in map(poser.pose, map(str, range(count)))}


def test_no_variant_is_the_lesson_as_written():
    assert pose(lesson_with(SUM, values=RANGES), " ").questions["q1"].key == 10


def test_a_name_gives_the_same_numbers_however_its_accents_are_stored():
    composed, decomposed = pose(variant="Zo\u00eb"), pose(variant=" Zoe\u0308")
    assert composed.value("subtrees") == decomposed.value("subtrees")


def test_rules_hold_in_every_variant():
    text = lesson_with(SUM, values=RANGES).replace(
        '"parameters"', '"parameters"\nrequire = ["a > b"]'
    )
    pairs = drawn(text)
    assert len(pairs) > 10
    assert all(a > b for a, b in pairs)


def test_no_slip_passes_by_accident():
    slip = '\nslips = [{ id = "twice", value = "2 * a", feedback = "No." }]'
    assert any(a == b for a, b in drawn(lesson_with(SUM, values=RANGES)))
    assert all(a != b for a, b in drawn(lesson_with(SUM + slip, values=RANGES)))


def test_keys_stay_apart_and_choices_do_not_tie():
    numbers = [f'kind = "number"\nkey = "{name} / 2"' for name in "ab"]
    choice = (
        'kind = "choice"\noptions = [{id = "a", right = "a >= b"}, {id = "b", right = "b >= a"}]'
    )
    for tasks in (numbers, [choice]):
        assert all(a != b for a, b in drawn(lesson_with(*tasks, values=RANGES)))


def test_ranges_that_cannot_work_are_the_authors_fault():
    text = lesson_with(SUM, values=RANGES).replace(
        '"parameters"', '"parameters"\nrequire = ["a > 9"]'
    )
    with pytest.raises(InputError, match=r"lesson.toml:10: No sound numbers"):
        pose(text, "ada")


@given(st.lists(st.tuples(st.integers(-9, 9), st.integers(0, 3)), min_size=1, max_size=6))
@settings(max_examples=40)
def test_crowded_keys_are_those_that_comparing_every_pair_finds(numbers):
    tasks = [f'kind = "number"\nkey = "{key} / 10"\ntolerance = 0.{tol}' for key, tol in numbers]
    lesson = lesson_from(parse_lesson("lesson.toml", lesson_with(*tasks)))
    pairs = combinations(enumerate(numbers), 2)
    expected = [(i, j) for (i, (a, s)), (j, (b, t)) in pairs if abs(a - b) <= s + t]
    assert crowded(list(Poser(lesson).authored.questions.values())) == expected
