"""Count the work that lists and functions take, so that no lesson can hang."""

from courseware.arithmetic.operations import FormulaError

FORMULA_LIMIT = 100_000
SHARED_LIMIT = 500_000  # For all the draws of one variant, or all the slips of one key.


class Steps:
    """The steps of one formula, or of one job. A formula's steps count against its job's too."""

    __slots__ = ("job", "limit", "taken")

    def __init__(self, limit: int = SHARED_LIMIT, job: "Steps | None" = None) -> None:
        self.limit, self.job, self.taken = limit, job, 0

    def take(self, count: int) -> None:
        self.taken += count
        if self.job:
            self.job.take(count)
        if self.taken > self.limit:
            raise FormulaError(
                f"This takes too many steps: a formula may take {FORMULA_LIMIT:,}, and drawing "
                f"a variant {SHARED_LIMIT:,}. Use shorter lists, or fewer calls of functions."
            )
