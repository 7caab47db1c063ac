"""What the readers of other tools' printouts share."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NoReturn

from courseware.explore.model import Subtree
from courseware.files import Fault, InputError
from courseware.pruning import pruning_path

NUMBER = r"-?\d{1,60}(?:[.,]\d{1,60})?(?:e[-+]?\d\d?)?"
NO_ROWS = "A printout holds no rows, so nothing is cross-validated or held out."


def refuse(file: str, line: int | None, message: str) -> NoReturn:
    raise InputError(Fault(file, line, message))


def decimal(text: str) -> Decimal:
    return Decimal(text.replace(",", "."))


def path_of_nodes(
    left: Sequence[int],
    right: Sequence[int],
    losses: Sequence[Decimal],
    rows: Decimal | int,
    impurities: Sequence[float] = (),
) -> tuple[list[Subtree], Callable[[int], list[bool]]]:
    """The subtrees, priced by any `impurities` or else by loss, and the nodes that each splits.

    A parent comes before its children.
    """
    risks = impurities or losses
    path = pruning_path(left, right, risks)
    cut_at = dict.fromkeys(range(len(left)), len(path))
    cut_at |= {node: index for index, step in enumerate(path) for node in step.cut}
    exact = list(map(Fraction, losses))
    added = [Fraction()] * len(path)  # The loss that each step adds to the one before.
    for node, (yes, no) in enumerate(zip(left, right, strict=True)):
        if yes < 0:
            added[0] += exact[node]
        else:
            added[cut_at[node]] += exact[node] - exact[yes] - exact[no]
            cut_at.update({child: min(cut_at[child], cut_at[node]) for child in (yes, no)})
    root, whole, loss = path[-1].risk or 1, Fraction(rows), Fraction()
    steps = []
    for (alpha, leaves, _, _), more in zip(path, added, strict=True):
        loss += more
        steps.append(
            Subtree(float(alpha / whole), float(alpha / root), leaves, float(loss / whole))
        )
    return steps, lambda step: [at > step for at in cut_at.values()]
