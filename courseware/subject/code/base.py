"""What the judges share: a variant's own data sets, and trees as learners write them."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from courseware.course.calls import Call
from courseware.course.draws import Draws
from courseware.course.quantities.base import Slip
from courseware.course.runs import Stop
from courseware.course.tasks.code import CodeQuestion, is_near, stamp_of
from courseware.subject.tasks.tree_code import TreeCodeTask

B = TypeVar("B")
Rows = list[list[int]]
Bug = tuple[str, str, Sequence[B]]  # Its id, what to say, and each way in which it is written.
Tree = Any  # A label, or (feature, zero_branch, one_branch).

EDITION = 1  # Raise it if any call changes, so that old results are seen to be for other calls.
NOT_A_NUMBER = Slip("not-a-number", "One number is wanted. What does your function return?")
# By how a crash is worded: the bug that is nearly always behind it, in any of these functions.
CRASHES = {
    "log-of-zero": (
        ("math domain error", "expected a positive input"),
        "That takes the logarithm of 0. A class with no rows adds nothing to the entropy.",
    ),
    "leaf-as-split": (
        ("non-iterable int", "'int' object is not subscriptable", "'int' has no len"),
        "A number is being taken apart. A tree may be a bare label: do you test for that first?",
    ),
    "no-return": (
        ("NoneType' object is not", "non-iterable NoneType"),
        "Something is None. Does each function return a value, on every way through it?",
    ),
}


class Data(NamedTuple):
    X: Rows
    y: list[int]

    @property
    def size(self) -> tuple[int, int]:
        return len(self.y), len(self.X[0])


class TreeQuestion(CodeQuestion):
    task: TreeCodeTask

    def draws(self) -> Draws:
        return self.scope.problem.draws(self.task.name)

    @cached_property
    def stamp(self) -> str:
        """Found without making the calls, since a class's deals need one for each learner."""
        return stamp_of(f"{EDITION} {self.task.part} {self.draws().whole(0, 2**64)}")

    def call(self, *arguments: object, **keywords: object) -> Call:
        return Call(self.task.stub.name, arguments, [*keywords.items()])

    def likeliest(
        self,
        bugs: Iterable[Bug[B]],
        gives: Callable[[B, int], bool],
        results: Sequence[Any],
    ) -> Slip | None:
        """The bug that gives the first wrong result and the most others, if it gives nearly all.

        A few may differ, since a learner's floats break ties and boundaries in their own way.
        """

        def misses(bug: B, number: int) -> bool:
            try:
                return not gives(bug, number)
            except (ArithmeticError, LookupError, TypeError, ValueError):
                return True

        wrong = [number for number in range(len(results)) if self.fault(number, results)]
        numbers = [*dict.fromkeys([*wrong, *range(len(results))])]
        best, allowed = None, len(wrong) // 6
        models = ((Slip(id, feedback), way) for id, feedback, ways in bugs for way in ways)
        for slip, bug in models if wrong else ():
            if allowed >= 0 and not misses(bug, wrong[0]):
                missed = [*islice((n for n in numbers if misses(bug, n)), allowed + 1)]
                if len(missed) <= allowed:
                    best, allowed = slip, len(missed) - 1
        return best

    def slip_in_stop(self, call: Call, stop: Stop) -> Slip | None:
        if "IndexError" in stop.text and "21" in stop.text.partition("`")[2]:
            return Slip("fixed-width", "These rows do not have 21 features. How long is a row?")
        for id, (signs, feedback) in CRASHES.items():
            if any(sign in stop.text for sign in signs):
                return Slip(id, feedback)
        return None


class ExactQuestion(TreeQuestion):
    """Each call has one right result, and a bug is a function that gives the learner's."""

    def reference(self, *arguments: Any) -> Any:
        raise NotImplementedError

    @cached_property
    def right_results(self) -> list[Any]:
        return [self.reference(*call.arguments) for call in self.calls]

    def fault(self, number: int, results: Sequence[Any]) -> str | None:
        right = is_near(results[number], self.right_results[number])
        return None if right else self.should_be(number)

    def behind(
        self, results: Sequence[Any], bugs: Iterable[Bug[Callable[..., Any]]]
    ) -> Slip | None:
        def gives(bug: Callable[..., Any], number: int) -> bool:
            return is_near(results[number], bug(*self.calls[number].arguments))

        return self.likeliest(bugs, gives, results)


def data_from(text: str) -> Data:
    """From words such as "01:1", each a row and its label."""
    pairs = [word.split(":") for word in text.split()]
    return Data([[*map(int, row)] for row, _ in pairs], [int(label) for _, label in pairs])


def bits(draws: Draws, count: int) -> list[int]:
    """Up to 200 fair coins."""
    return [*map(int, f"{draws.whole(0, 2**count - 1):0{count}b}")]


def random_data(draws: Draws, count: int, width: int) -> Data:
    """Both labels occur, and rows repeat, sometimes with different labels."""
    cells, y = bits(draws, count * width), bits(draws, count)
    y[0] = 1 - y[-1]
    return Data([cells[start : start + width] for start in range(0, len(cells), width)], y)


def disguised(draws: Draws, data: Data) -> Data:
    """The same problem, with rows and features reordered, and some 0s and 1s changed over."""
    count, width = data.size
    order, columns = draws.shuffled(range(count)), draws.shuffled(range(width))
    *flips, flip = bits(draws, width + 1)
    X = [[data.X[row][column] ^ flips[column] for column in columns] for row in order]
    return Data(X, [data.y[row] ^ flip for row in order])


def smallest_first(calls: Iterable[Call]) -> list[Call]:
    """Each call once, by the size of its X."""
    distinct = {repr(call): call for call in calls}.values()
    return sorted(distinct, key=lambda call: Data(*call.arguments[-2:]).size)


def is_split(tree: Tree) -> bool:
    return isinstance(tree, tuple | list)


def predict(tree: Tree, row: Sequence[int]) -> Any:
    while is_split(tree):
        tree = tree[1 + row[tree[0]]]
    return tree


def mirrored(tree: Tree) -> Tree:
    return (tree[0], mirrored(tree[2]), mirrored(tree[1])) if is_split(tree) else tree
