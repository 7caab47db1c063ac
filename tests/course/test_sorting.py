import pytest

from courseware.files import InputError
from tests.samples import lesson_with, pose


def key(formula):
    text = lesson_with(f'kind = "number"\nkey = "{formula}"', values="d = [7, 2, 9, 2, 4]")
    return pose(text).questions["q1"].key


def test_a_list_is_sorted_with_its_ties():
    assert [key(f"sort(d)[{place}]") for place in range(5)] == [2, 2, 4, 7, 9]


def test_numbers_have_no_column():
    with pytest.raises(InputError, match=r"write sort\(numbers\)"):
        key("sort(d, 'size')[0]")
