"""The pruning path of one tree, with the cross-validated error of each subtree on it."""

from fractions import Fraction

from courseware.figures import Axis, Figure, Plot, Progress
from courseware.subject.labs.fits import Grown
from courseware.subject.labs.fitting import cross_validated
from courseware.subject.labs.outcome import Findings, Outcome, ResultColumn, rate_columns
from courseware.subject.labs.plan import Focus, Plan
from courseware.subject.labs.samples import sampled


def run(plan: Plan, progress: Progress) -> Outcome:
    samples = sampled(plan)
    (table,) = cross_validated(samples, samples.each, plan.spec, progress)
    grown = Grown(samples, samples.each, table.path.grown)
    rates = rate_columns(plan)
    columns = {
        "leaves": rates["leaves"],
        "alpha": ResultColumn("From α", 4),
        "train_error": ResultColumn("Training", 4),
        "cv_error": ResultColumn("Cross-validated", 4),
        "standard_error": ResultColumn("± SE", 4),
        "held_out_error": rates["held_out_error"],
        "true_error": rates["true_error"],
    }
    rows: list[dict[str, Fraction | float]] = [
        {"alpha": row.alpha, "cv_error": row.error, "standard_error": row.standard_error}
        | grown.keeping(table.path.splitting(row.step))[0].measures
        for row in reversed(table.rows)
    ]
    findings = Findings(plan, columns, rows)

    def draw(_: Focus) -> list[Figure]:
        keys = "train_error", "cv_error", "held_out_error", "true_error"
        lines = findings.lines(findings.floats("leaves"), *keys, spread="cv_error")
        note = f"{plan.spec.folds} folds. Shaded: cross-validated error ± one standard error."
        y = Axis("Error", plan.log)
        return [Plot(plan.title, Axis("Leaves"), y, lines, findings.table(), note=note)]

    return Outcome(findings, draw)
