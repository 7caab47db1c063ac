"""How often swapping a few training rows changes each model's shape and its predictions."""

from statistics import mean

from courseware.figures import Progress
from courseware.subject.labs.changes import predictions_changed, shapes_changed
from courseware.subject.labs.fitting import fit
from courseware.subject.labs.jobs import split_progress
from courseware.subject.labs.outcome import Findings, Measure, Outcome, ResultColumn, rate_columns
from courseware.subject.labs.plan import Plan
from courseware.subject.labs.samples import swapped

COLUMNS = {
    "label": ResultColumn("Model"),
    "shape_changed": ResultColumn("Shape changed", 2),
    "predictions_changed": ResultColumn("Predictions changed", 3),
}


def run(plan: Plan, progress: Progress) -> Outcome:
    rows: list[dict[str, Measure]] = []
    for model, part in split_progress(progress, plan.models):
        before, *trials = fit(swapped(plan), model.spec, part)
        rows.append(
            {
                "name": model.name,
                "label": model.label,
                "shape_changed": mean(shapes_changed(before, trials)),
                "predictions_changed": mean(predictions_changed(before, each) for each in trials),
                "held_out_error": mean(each.held_out_error for each in trials),
            }
        )
    error = rate_columns(plan)["held_out_error"]._replace(heading="Held-out error")
    findings = Findings(plan, COLUMNS | {"held_out_error": error}, rows)
    note = f"Means of {plan.repeats} trials, each swapping {plan.swap} of {plan.train:,} rows."
    return Outcome(findings, lambda _: [findings.bars(note, *findings.shown[1:])])
