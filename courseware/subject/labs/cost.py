"""Estimate a plan's cost before it runs, so that no lesson can hang a grader.

Work is counted in rows fitted: the training rows of every tree that is grown, with a charge for
each tree and for the rows that it is scored on.
"""

from courseware.subject.labs.plan import ModelSpec, Plan

LAB_LIMIT = 3_000_000
LESSON_LIMIT = 15_000_000
PER_TREE = 300  # What a tree costs, however few its rows.
SCORING = 5  # This many rows are scored in the time that one is fitted.
COLUMNS = 2  # Each this many columns of a file cost as much as a row of the built-in sources.


def rows_fitted(plan: Plan) -> int:
    sizes = [int(size or 0) for size in plan.values] if plan.over == "train" else [plan.train]
    total = 0
    for model in plan.models:
        specs = [model.spec]
        if plan.experiment == "boosting":
            specs = [model.spec.with_setting(plan.over, max(value or 0 for value in plan.values))]
        elif plan.over not in ("", "train"):
            specs = [model.spec.with_setting(plan.over, value) for value in plan.values]
        trees = sum(map(_trees, {spec.for_growing for spec in specs}))
        each = PER_TREE + plan.data.held_out // SCORING
        # Reading a limit off a grown tree takes one pass over its nodes.
        total += sum(trees * (rows + each) + len(specs) * (rows + PER_TREE) // 50 for rows in sizes)
    repeats = plan.repeats + (plan.swap > 0)  # A swap is measured against one more fit.
    return total * repeats * max(len(plan.data.features) // COLUMNS, 1)


def _trees(spec: ModelSpec) -> int:
    if spec.method != "tree":
        return spec.trees if spec.method == "forest" else spec.rounds
    return spec.folds + 1 if spec.prune in ("one-se", "least-error") else 1
