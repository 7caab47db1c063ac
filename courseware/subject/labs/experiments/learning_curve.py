"""Typical error against the number of training rows."""

from fractions import Fraction

from courseware.figures import Axis, Figure, Plot, Progress
from courseware.subject.labs.fits import measure_of_each
from courseware.subject.labs.fitting import fit_steps
from courseware.subject.labs.jobs import split_progress
from courseware.subject.labs.outcome import (
    Findings,
    Measure,
    Outcome,
    ResultColumn,
    rate_columns,
    spread_line,
    step_axis,
    step_markers,
)
from courseware.subject.labs.plan import SETTINGS, Focus, Plan


def run(plan: Plan, progress: Progress) -> Outcome:
    columns = {"train": ResultColumn(SETTINGS["train"].label)}
    rows: list[dict[str, Measure]] = [{"train": size} for size in plan.values]
    runs = {}
    for model, part in split_progress(progress, plan.models):
        steps = fit_steps(plan, model.spec, part)
        for measure, column in rate_columns(plan).items():
            if measure in steps[0][0].measures:
                key = plan.column_name(model, measure)
                owner = f"{model.label}: " if len(plan.models) > 1 else ""
                columns[key] = column._replace(heading=owner + column.heading)
                runs[key] = [measure_of_each(fits, measure) for fits in steps]
                for row, values in zip(rows, runs[key], strict=True):
                    row[key] = _median(values)
    findings = Findings(plan, columns, rows)

    def draw(focus: Focus) -> list[Figure]:
        axis, x = step_axis(plan)
        lines = []
        for model in plan.models:
            keys = (
                plan.column_name(model, measure) for measure in ("true_error", "held_out_error")
            )
            if not (shown := [key for key in keys if key in findings.shown]):
                continue
            best, *others = findings.lines(x, *shown)
            lines.append(spread_line(best, runs[shown[0]]))
            if len(plan.models) == 1:
                lines += [line._replace(style="points") for line in others]
        note = f"Medians of {plan.repeats} repeats. Shaded: the middle half of them."
        y, markers = Axis("Error", plan.log), step_markers(plan, focus, x)
        return [Plot(plan.title, axis, y, lines, findings.table(), markers, note)]

    return Outcome(findings, draw)


def _median(values: list[Fraction]) -> Fraction:
    ordered = sorted(values, key=lambda x: x.numerator / x.denominator)  # Fractions sort slowly.
    return (ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2
