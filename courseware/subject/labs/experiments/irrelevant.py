"""How many of the columns that say nothing of the label a tree asks about."""

from fractions import Fraction
from statistics import mean

from courseware.figures import Axis, Figure, Plot, Progress
from courseware.subject.labs import chain
from courseware.subject.labs.fits import Cut
from courseware.subject.labs.fitting import fit_steps
from courseware.subject.labs.jobs import split_progress
from courseware.subject.labs.outcome import (
    Findings,
    Measure,
    Outcome,
    ResultColumn,
    spread_line,
    step_axis,
    step_markers,
)
from courseware.subject.labs.plan import SETTINGS, Focus, Plan

LABEL = "Irrelevant variables used"


def run(plan: Plan, progress: Progress) -> Outcome:
    columns = {plan.over: ResultColumn(SETTINGS[plan.over].label)}
    rows: list[dict[str, Measure]] = [{plan.over: value} for value in plan.values]
    runs = {}
    for model, part in split_progress(progress, plan.models):
        key = plan.column_name(model, "irrelevant")
        columns[key] = ResultColumn(model.label if len(plan.models) > 1 else LABEL, 1)
        runs[key] = [
            [Fraction(fit.columns_from(chain.IRRELEVANT)) for fit in fits if isinstance(fit, Cut)]
            for fits in fit_steps(plan, model.spec, part)
        ]
        for row, counts in zip(rows, runs[key], strict=True):
            row[key] = mean(counts)
    findings = Findings(plan, columns, rows)

    def draw(focus: Focus) -> list[Figure]:
        axis, x = step_axis(plan)
        lines = findings.lines(x, *runs)
        note = f"Means of {plan.repeats} repeats."
        if len(plan.models) == 1 and lines:  # Several bands would hide each other.
            lines = [spread_line(lines[0], runs["irrelevant"])]
            note += " Shaded: the middle half of them."
        markers = step_markers(plan, focus, x)
        return [Plot(plan.title, axis, Axis(LABEL), lines, findings.table(), markers, note)]

    return Outcome(findings, draw)
