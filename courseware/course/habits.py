"""Slips that a learner makes at every use of a quantity or function, wherever a key uses it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from courseware.arithmetic.formulas import Node, number, size_of
from courseware.arithmetic.operations import FormulaError, total
from courseware.arithmetic.steps import Steps
from courseware.arithmetic.working import miscalculations, rewrites
from courseware.course.fields import Expression
from courseware.course.functions import as_name, calls_in
from courseware.course.quantities import QUANTITIES
from courseware.course.quantities.base import Slip
from courseware.course.quantities.general import numbers_in
from courseware.course.quantities.statistics import AVERAGED
from courseware.course.scope import CALL_STEPS, Scope, Swaps
from courseware.course.values import Value
from courseware.files import InputError

Group = tuple[Fraction, ...]  # The numbers that one call of an impurity is given.
Weights = dict[Group, Fraction]

IMPURITIES = ("gini", "entropy", "rss")
UNCOMPUTABLE = FormulaError, InputError  # A slip may leave a formula, or one it uses, no value.
GROUP_LIMIT = 24
NUDGE = Fraction(1, 10**9)

UNWEIGHTED = Slip("unweighted", "That counts each child equally. How many rows does each hold?")


class Habits:
    """Works one key out again and again, each time with one call done wrongly throughout."""

    def __init__(self, node: Node, scope: Scope) -> None:
        self.node, self.scope, self.job = node, scope, Steps()
        lesson, formula = scope.problem.lesson, Expression(node)
        own = calls_in(formula)
        names = lesson.sources([*(formula.names - scope.local.keys()), *map(as_name, own)])
        self.calls = sorted(own.union(*(lesson.calls[name] for name in names)))

    def slips(self, rare: bool) -> Iterator[tuple[Slip, Value]]:
        """The common slips are the impurities' own, where they differ from the key."""
        for name in self.calls:
            with suppress(*UNCOMPUTABLE):
                if name in IMPURITIES:
                    key = self.scope.compute(self.node)
                    found = [*self._known(name, False), *self._misweighted(name)]
                    yield from ((slip, value) for slip, value in found if rare or value != key)
                if rare and name not in self.scope.problem.lesson.function_named:
                    for slip, value in [*self._known(name, True), *self._known(name, False)]:
                        yield slip._replace(rare=True), value

    def miscalculated_functions(self) -> Iterator[tuple[str, Value]]:
        """The key with one step of a function wrong, and the name of that mistake."""
        for function in filter(None, map(self.scope.problem.lesson.function_named.get, self.calls)):
            for label, changed in rewrites(function.formula.node, miscalculations):
                with suppress(*UNCOMPUTABLE):
                    yield label, self._key_with({function.name: changed})

    def _key_with(self, swaps: Swaps) -> Value:
        problem = self.scope.problem.swapping(swaps, self.job)
        return Scope(problem, self.scope.local).compute(self.node)

    def _uses(self, name: str) -> list[list[Value]]:
        """The arguments of each call of this quantity on the way to the key."""
        found = []

        def record(args: list[Value]) -> Value:
            value = self._call(name, args)
            found.append(args)
            return value

        self._key_with({name: record})
        return found

    def _call(self, name: str, args: list[Value]) -> Value:
        self.job.take(CALL_STEPS * size_of(args))
        return QUANTITIES[name].call(args, None)

    def _known(self, name: str, rare: bool) -> Iterator[tuple[Slip, Value]]:
        """The key with each of the quantity's own slips."""
        quantity = QUANTITIES[name]

        def slipped(slip: Slip, args: list[Value]) -> Value:
            right = self._call(name, args)
            return next((x for each, x in quantity.slips_for(args, rare) if each == slip), right)

        uses = self._uses(name) if quantity.has_slips(rare) else []
        known = (slip for args in uses for slip, _ in quantity.slips_for(args, rare))
        for slip in dict.fromkeys(known):
            with suppress(*UNCOMPUTABLE):
                yield slip, self._key_with({name: partial(slipped, slip)})

    def _misweighted(self, name: str) -> Iterator[tuple[Slip, Value]]:
        """The key with a split's children averaged or added, or with their RSS over all n."""
        with suppress(*UNCOMPUTABLE):
            weights = self._weights(name)
            splits = _splits(weights, len if name == "rss" else sum)
            for averaged in (True, False) if splits else ():
                factors = {
                    child: total(split.values()) / (len(split) if averaged else 1) / weight
                    for split in splits
                    for child, weight in split.items()
                }
                yield UNWEIGHTED, self._key_with({name: self._scaled(name, factors)})
            for side in _sides(weights) if name == "rss" else ():
                factors = dict.fromkeys(weights, Fraction(1, sum(map(len, side))))
                yield AVERAGED, self._key_with({name: self._scaled(name, factors)})

    def _scaled(self, name: str, factors: Weights) -> Callable[[list[Value]], Value]:
        return lambda args: number(self._call(name, args)) * factors.get(_group(args), 1)

    def _weights(self, name: str) -> Weights:
        """How far the key moves with each group's impurity, however its formula is arranged."""

        def key_nudged_at(group: Group) -> Fraction:
            def nudged(args: list[Value]) -> Value:
                return number(self._call(name, args)) + (NUDGE if _group(args) == group else 0)

            return number(self._key_with({name: nudged, "round": lambda args: args[0]}))

        groups = dict.fromkeys(map(_group, self._uses(name)))
        if not 1 < len(groups) <= GROUP_LIMIT:
            return {}
        key = key_nudged_at(())
        weights = {group: (key_nudged_at(group) - key) / NUDGE for group in groups}
        return {group: weight for group, weight in weights.items() if weight}


def _group(args: list[Value]) -> Group:
    return tuple(numbers_in(args))


def _gathered(weights: Weights, by: Callable[[Group], object]) -> list[Weights]:
    """Each set of two or more groups that are alike in this way."""
    alike: dict[object, Weights] = defaultdict(dict)
    for group, weight in weights.items():
        alike[by(group)][group] = weight
    return [each for each in alike.values() if len(each) > 1]


def _sides(weights: Weights) -> list[Weights]:
    """The groups that are added, and those that are subtracted."""
    return _gathered(weights, lambda group: weights[group] > 0)


def _splits(weights: Weights, size: Callable[[Group], Fraction | int]) -> list[Weights]:
    """The children of each split: their weights make 1, or else differ as their sizes do."""
    by_size = _gathered(weights, lambda group: weights[group] / size(group))
    return [
        *(each for each in by_size if len({*each.values()}) > 1),
        *(each for each in _sides(weights) if abs(sum(each.values())) == 1),
    ]
