"""Swap a few training rows, grow the tree again, and set it beside the old one."""

from courseware.figures import Drawing, Figure, Node, Progress
from courseware.figures.layout import count_leaves
from courseware.subject.labs.changes import predictions_changed, shapes_changed
from courseware.subject.labs.drawing import draw_tree
from courseware.subject.labs.fits import Cut
from courseware.subject.labs.fitting import fit
from courseware.subject.labs.outcome import Findings, Outcome, ResultColumn, rate_columns
from courseware.subject.labs.plan import Focus, Plan
from courseware.subject.labs.samples import swapped

LEVELS = 2  # Of questions with their branches. Two such trees fit side by side in 80 columns.


def run(plan: Plan, progress: Progress) -> Outcome:
    samples = swapped(plan)
    fits = [each for each in fit(samples, plan.spec, progress) if isinstance(each, Cut)]
    changed = shapes_changed(fits[0], fits)
    rates = rate_columns(plan._replace(repeats=1))
    columns = {
        "trial": ResultColumn("Trial"),
        "first_question": ResultColumn("First question"),
        "leaves": rates["leaves"],
        "same_shape": ResultColumn("Same shape"),
        "predictions_changed": rates["held_out_error"]._replace(heading="Predictions changed"),
        "held_out_error": ResultColumn("Held-out error", rates["held_out_error"].places),
    }
    rows = (
        {
            "trial": trial or "before",
            "first_question": draw_tree(each.model.cut(max_depth=1), samples.table).root.label,
            "same_shape": "no" if changed[trial] else "yes",
            "predictions_changed": predictions_changed(fits[0], each),
            **each.measures,
        }
        for trial, each in enumerate(fits)
    )
    findings = Findings(plan, columns, rows)

    def draw(focus: Focus) -> list[Figure]:
        trial = focus.trial + 1
        old, new = (_top(draw_tree(fits[at].model, samples.table).root) for at in (0, trial))
        pair = [old._replace(edge="before"), _marked(new, old)._replace(edge="after")]
        root = Node(f"Trial {trial}: {plan.swap} of {plan.train:,} rows swapped", children=pair)
        row = findings.rows[trial]
        note = (
            f"Leaves: {findings.rows[0]['leaves']} before, {row['leaves']} after. "
            f"Predictions changed: {findings.text(row, 'predictions_changed')} of held-out rows."
        )
        return [Drawing(plan.title, root, findings.table(), note)]

    return Outcome(findings, draw)


def _top(node: Node, levels: int = LEVELS) -> Node:
    """The top of a tree. The last questions shown say how many leaves lie under them."""
    if levels:
        return node._replace(children=[_top(child, levels - 1) for child in node.children])
    return node._replace(children=(), detail=f"…{count_leaves(node)}" if node.children else "")


def _marked(new: Node, old: Node) -> Node:
    """With ≠ on the highest nodes that differ. What lies under them cannot be compared."""
    if new.label != old.label:
        return new._replace(label=f"≠ {new.label}")
    return new._replace(children=list(map(_marked, new.children, old.children)))
