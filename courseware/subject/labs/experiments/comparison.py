"""Several models, fitted to the same rows and scored on the same others."""

from typing import NamedTuple

import numpy as np

from courseware.figures import Figure, Progress
from courseware.subject.labs.drawing import draw_tree
from courseware.subject.labs.fits import Cut, Fit, averaged
from courseware.subject.labs.fitting import fit
from courseware.subject.labs.jobs import split_progress
from courseware.subject.labs.outcome import Findings, Outcome, ResultColumn, rate_columns
from courseware.subject.labs.plan import Focus, Plan
from courseware.subject.labs.samples import sampled
from courseware.trees import auc, log_loss
from courseware.trees.arrays import Floats

SCORES = {
    "auc": ResultColumn("AUC", 3),
    "log_loss": ResultColumn("Log-loss", 3),
    "r_squared": ResultColumn("R²", 3),
}


class Score(NamedTuple):
    losses: Floats  # One for each held-out row.
    summary: dict[str, float | None]  # Those of SCORES that suit the target.


def run(plan: Plan, progress: Progress) -> Outcome:
    samples = sampled(plan)
    fits = [
        fit(samples, model.spec, part)[0] for model, part in split_progress(progress, plan.models)
    ]
    rates = {
        key: column._replace(heading=f"{column.heading} error")
        if key in ("train_error", "held_out_error", "true_error")
        else column
        for key, column in rate_columns(plan).items()
    }
    rows = (
        {"name": model.name, "label": model.label, **averaged([each]), **score(each).summary}
        for model, each in zip(plan.models, fits, strict=True)
    )
    findings = Findings(plan, {"label": ResultColumn("Model"), **rates, **SCORES}, rows)

    def draw(focus: Focus) -> list[Figure]:
        note = f"Fitted to {plan.train:,} rows, and scored on {plan.data.held_out:,} others."
        figures: list[Figure] = [findings.bars(note, "leaves", "held_out_error", *SCORES)]
        if focus.model is not None and isinstance(chosen := fits[focus.model], Cut):
            title = plan.models[focus.model].label
            figures.append(draw_tree(chosen.model, samples.table, title=title))
        return figures

    return Outcome(findings, draw)


def score(fit: Fit) -> Score:
    """How a model of classes or of numbers does on its held-out rows."""
    X, y = fit.samples.rows(fit.sample.held_out)
    if (classes := fit.model.classes) is None:
        losses = (fit.predictions - y) ** 2
        return Score(losses, {"r_squared": 1 - losses.mean() / y.var() if np.ptp(y) else None})
    chances = fit.model.predict_proba(X)
    # There is nothing to rank unless the rows differ in a class that the model knows.
    ranked = any(0 < (y == label).sum() < len(y) for label in classes)
    area = auc(y, chances, classes) if ranked else None
    losses = (fit.predictions != y).astype(float)
    return Score(losses, {"auc": area, "log_loss": log_loss(y, chances, classes)})
