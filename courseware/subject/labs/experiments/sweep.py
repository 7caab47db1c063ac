"""Training, held-out and true error as one setting steps through its values."""

from courseware.figures import Axis, Figure, Plot, Progress, Table
from courseware.subject.labs.drawing import draw_tree
from courseware.subject.labs.fits import Cut, averaged, measure_of_each
from courseware.subject.labs.fitting import fit_steps
from courseware.subject.labs.outcome import (
    Findings,
    Outcome,
    ResultColumn,
    rate_columns,
    spread_line,
    step_axis,
    step_markers,
)
from courseware.subject.labs.plan import SETTINGS, Focus, Plan

LISTED = 16  # Leaves. A larger tree's table of nodes would run to pages on paper and in a quiz.


def run(plan: Plan, progress: Progress) -> Outcome:
    steps = fit_steps(plan, plan.spec, progress)
    findings = Findings(
        plan,
        {plan.over: ResultColumn(SETTINGS[plan.over].label), **rate_columns(plan)},
        ({plan.over: x, **averaged(fits)} for x, fits in zip(plan.values, steps, strict=True)),
    )

    def draw(focus: Focus) -> list[Figure]:
        axis, x = step_axis(plan)
        lines = findings.lines(x, "train_error", "held_out_error", spread="held_out_error")
        note = "Shaded: held-out error ± one standard error."
        if plan.repeats > 1 and "held_out_error" in findings.shown:
            runs = (measure_of_each(fits, "held_out_error") for fits in steps)
            lines[-1] = spread_line(lines[-1], runs)
            note = f"Means of {plan.repeats} repeats. Shaded: the middle half of them."
        if len(lines) < 2:  # It runs so close to held-out error that three lines would blur.
            lines += findings.lines(x, "true_error")
        plot = Plot(plan.title, axis, Axis("Error", plan.log), lines, findings.table(), note=note)
        if focus.step is None:
            return [plot]
        figures: list[Figure] = [
            plot._replace(markers=step_markers(plan, focus, x), note=findings.reading(focus.step))
        ]
        if isinstance(fit := steps[focus.step][0], Cut):
            setting = axis.label.lower() + (" =" if axis.label[-2] == " " else "")  # As in s = 5.
            title = f"The tree at {setting} {findings.rows[focus.step]['name']}"
            tree = draw_tree(fit.model, fit.samples.table, title=title)
            if (leaves := fit.measures["leaves"]) > LISTED:
                tree = tree._replace(table=Table(title, ["Leaves"], [[str(leaves)]]))
            figures.append(tree)
        return figures

    return Outcome(findings, draw)
