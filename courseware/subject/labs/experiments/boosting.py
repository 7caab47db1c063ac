"""Boosting round by round: deviance on the rows that it fits, and on rows set aside."""

from courseware.figures import (
    HELD_OUT_COLOUR,
    OTHER_COLOURS,
    TRAINING_COLOUR,
    Axis,
    Figure,
    Plot,
    Progress,
    Series,
)
from courseware.subject.labs.fitting import boosted
from courseware.subject.labs.jobs import cached_job
from courseware.subject.labs.outcome import Findings, Outcome, ResultColumn, step_markers
from courseware.subject.labs.plan import Focus, Plan
from courseware.subject.labs.samples import sampled
from courseware.trees import Boosted

COLUMNS = {
    "rounds": ResultColumn("Rounds"),
    "train_deviance": ResultColumn("Training deviance", 3),
    "validation_deviance": ResultColumn("Validation deviance", 3),
    "validation_error": ResultColumn("Validation error", 3),
    "held_out_error": ResultColumn("Held-out error", 3),
}
COLOURS = {
    "train_deviance": TRAINING_COLOUR,
    "validation_deviance": HELD_OUT_COLOUR,
    "validation_error": OTHER_COLOURS[0],
    "held_out_error": OTHER_COLOURS[1],
}


def run(plan: Plan, progress: Progress) -> Outcome:
    samples = sampled(plan)
    (sample,) = samples.each
    steps = [int(value or 0) for value in plan.values]
    fitted, watched = sample.set_aside(plan.spec.validation)
    rate = plan.spec.learning_rate
    rates = plan.rates if rate in plan.rates else (rate,)
    model = _models(plan.but_for_rate._replace(rates=rates), progress)[rates.index(rate)]
    assert model.validation_deviance is not None
    curves = {
        "train_deviance": model.training_deviance.tolist(),
        "validation_deviance": model.validation_deviance.tolist(),
        "validation_error": model.staged_errors(*samples.rows(watched)).tolist(),
        "held_out_error": model.staged_errors(*samples.rows(sample.held_out)).tolist(),
    }
    rows = ({"rounds": n} | {key: curve[n] for key, curve in curves.items()} for n in steps)
    findings = Findings(plan, COLUMNS, rows)

    def draw(focus: Focus) -> list[Figure]:
        lines = [
            Series(COLUMNS[key].heading, range(len(curve)), curve, colour=COLOURS[key])
            for key, curve in curves.items()
            if key in findings.shown
        ]
        note = f"Fitted to {len(fitted):,} rows, with {len(watched):,} set aside for validation."
        note = note if focus.step is None else findings.reading(focus.step)
        y, markers = Axis("Loss per row", plan.log), step_markers(plan, focus, steps)
        return [Plot(plan.title, Axis("Rounds"), y, lines, findings.table(), markers, note)]

    return Outcome(findings, draw)


@cached_job
def _models(plan: Plan, progress: Progress) -> list[Boosted]:
    samples = sampled(plan)
    (sample,) = samples.each
    fitted, watched = sample.set_aside(plan.spec.validation)
    spec = plan.spec._replace(rounds=int(plan.values[-1] or 0))
    return boosted(samples, sample._replace(train=fitted), spec, plan.rates, progress, watched)
