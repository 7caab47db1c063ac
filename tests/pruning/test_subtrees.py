from fractions import Fraction as F
from itertools import accumulate, pairwise

from hypothesis import given
from hypothesis import strategies as st

from courseware.pruning.subtrees import lower_envelope


@given(st.lists(st.tuples(st.integers(1, 3), st.integers(0, 6)), min_size=1, max_size=8))
def test_each_step_is_the_smallest_best_subtree_over_its_whole_range(steps):
    leaves = [F(30 - size) for size in accumulate(size for size, _ in steps)]
    risks = [F(risk) for risk in accumulate(risk for _, risk in steps)]

    def best(alpha):
        return min(range(len(steps)), key=lambda i: (risks[i] + alpha * leaves[i], leaves[i]))

    path = lower_envelope(leaves, risks)
    assert path[0][0] == 0
    for (start, index), (end, _) in pairwise([*path, (1000, None)]):
        assert best(start) == index == best(end - F(1, 10**6))
