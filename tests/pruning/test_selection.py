from fractions import Fraction

import pytest

from courseware.pruning import least_error, one_se


def test_a_tie_in_error_goes_to_the_smaller_tree():
    assert least_error([0.2, 0.1, 0.1, 0.3], [9, 4, 6, 1]) == 1


def test_the_band_is_inclusive_and_belongs_to_the_best_tree():
    errors = [Fraction(text) for text in ("0.115", "0.135", "0.136")]
    bands = [Fraction(text) for text in ("0.02", "0", "0.5")]
    assert one_se(errors, bands, [9, 4, 2]) == 1


@pytest.mark.parametrize(
    "table", [([], [], []), ([1], [1], [1, 2]), ([1], [], [1]), ([1], [-1], [1])]
)
def test_a_broken_table_is_refused(table):
    with pytest.raises(ValueError, match="need"):
        one_se(*table)
