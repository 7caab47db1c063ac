"""The pruning path of one tree, with the cross-validated error of each subtree on it."""

from fractions import Fraction

from courseware.figures import Axis, Figure, Plot, Progress
from courseware.subject.labs.fits import Cut, Grown
from courseware.subject.labs.fitting import validated
from courseware.subject.labs.outcome import Column, Findings, Outcome, rate_columns
from courseware.subject.labs.plan import Plan, View
from courseware.subject.labs.samples import sampled


def run(plan: Plan, progress: Progress) -> Outcome:
    samples = sampled(plan)
    (sample,) = samples.each
    table = validated(samples, sample, plan.learner, progress)
    grown = Grown(samples, sample, table.path.grown)
    rates = rate_columns(plan)
    columns = {
        "leaves": rates["leaves"],
        "alpha": Column("From α", 4),
        "train_error": Column("Training", 4),
        "cv_error": Column("Cross-validated", 4),
        "standard_error": Column("± SE", 4),
        "held_out_error": rates["held_out_error"],
        "true_error": rates["true_error"],
    }
    rows: list[dict[str, Fraction | float]] = [
        {"alpha": row.alpha, "cv_error": row.error, "standard_error": row.standard_error}
        | Cut(grown, table.path.splitting(row.step)).measures
        for row in reversed(table.rows)
    ]
    findings = Findings(plan, columns, rows)

    def draw(_: View) -> list[Figure]:
        keys = "train_error", "cv_error", "held_out_error", "true_error"
        lines = findings.lines(findings.floats("leaves"), *keys, spread="cv_error")
        note = f"{plan.learner.folds} folds. Shaded: cross-validated error ± one standard error."
        y = Axis("Error", plan.log)
        return [Plot(plan.title, Axis("Leaves"), y, lines, findings.table(), note=note)]

    return Outcome(findings, draw)
