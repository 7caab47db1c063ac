"""Several models, fitted to the same rows and scored on the same others."""

from typing import Any

from courseware.figures import Figure, Progress
from courseware.subject.labs.drawing import draw_tree
from courseware.subject.labs.fits import Cut, Fit, averaged
from courseware.subject.labs.fitting import fit
from courseware.subject.labs.memory import shared
from courseware.subject.labs.outcome import Column, Findings, Outcome, rate_columns
from courseware.subject.labs.plan import Plan, View
from courseware.subject.labs.samples import sampled
from courseware.trees import auc, log_loss


def run(plan: Plan, progress: Progress) -> Outcome:
    samples = sampled(plan)
    fits = [fit(samples, model.learner, part)[0] for model, part in shared(progress, plan.models)]
    rates = {
        key: column._replace(heading=f"{column.heading} error")
        if key in ("train_error", "held_out_error", "true_error")
        else column
        for key, column in rate_columns(plan).items()
    }
    scores = {"auc": Column("AUC", 3), "log_loss": Column("Log-loss", 3)}
    rows = (
        {"name": model.name, "label": model.label, **averaged([each]), **_scores(each)}
        for model, each in zip(plan.models, fits, strict=True)
    )
    findings = Findings(plan, {"label": Column("Model"), **rates, **scores}, rows)

    def draw(view: View) -> list[Figure]:
        note = f"Fitted to {plan.train:,} rows, and scored on {plan.data.held_out:,} others."
        figures: list[Figure] = [findings.bars(note, "leaves", "held_out_error", *scores)]
        if view.model is not None and isinstance(chosen := fits[view.model], Cut):
            title = plan.models[view.model].label
            figures.append(draw_tree(chosen.model, samples.table, title=title))
        return figures

    return Outcome(findings, draw)


def _scores(fit: Fit) -> dict[str, Any]:
    X, y = fit.samples.rows(fit.sample.held_out)
    chances, classes = fit.model.predict_proba(X), fit.model.classes
    assert classes is not None
    # There is nothing to rank unless the rows differ in a class that the model knows.
    ranked = any(0 < (y == label).sum() < len(y) for label in classes)
    return {
        "auc": auc(y, chances, classes) if ranked else None,
        "log_loss": log_loss(y, chances, classes),
    }
