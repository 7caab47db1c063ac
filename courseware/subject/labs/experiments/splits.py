"""The same models on many splits of the data: how much of one result is luck?"""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction

from courseware.figures import Axis, Plot, Progress, Series, Table, other_colour
from courseware.subject.labs.fits import averaged, measure_of_each
from courseware.subject.labs.fitting import fit
from courseware.subject.labs.jobs import split_progress
from courseware.subject.labs.outcome import (
    Findings,
    Measure,
    Outcome,
    ResultColumn,
    rate_columns,
    value_text,
)
from courseware.subject.labs.plan import Plan
from courseware.subject.labs.samples import sampled

BINS = 16
WIDTHS = [Fraction(thousandths, 1000) for thousandths in (1, 2, 5, 10, 20, 50, 100)]


def run(plan: Plan, progress: Progress) -> Outcome:
    rows = []
    runs, rival = {}, None
    for model, part in split_progress(progress, plan.models):
        fits = fit(sampled(plan), model.spec, part)
        errors = measure_of_each(fits, "held_out_error")
        rival = rival or errors
        row: dict[str, Measure] = {"name": model.name, "label": model.label, **averaged(fits)}
        row |= {"least_error": min(errors), "most_error": max(errors)}
        if len(plan.models) > 1:
            row |= {"wins": _fewer(errors, rival), "losses": _fewer(rival, errors)}
        runs[model.label if len(plan.models) > 1 else "Held-out rows"] = errors
        if "validation_error" in row and len(plan.models) == 1:
            runs["Validation rows"] = measure_of_each(fits, "validation_error")
        rows.append(row)
    rates = rate_columns(plan)
    places = rates["held_out_error"].places
    columns = {
        "label": ResultColumn("Model"),
        "leaves": rates["leaves"],
        "validation_error": ResultColumn("Validation error", places),
        "held_out_error": ResultColumn("Held-out error", places),
        "true_error": ResultColumn("True error", places),
        "least_error": ResultColumn("Least", places),
        "most_error": ResultColumn("Most", places),
        "wins": ResultColumn("Wins", 0),
        "losses": ResultColumn("Losses", 0),
    }
    findings = Findings(plan, columns, rows)
    note = f"Errors are means over {plan.repeats} shuffles."
    if len(plan.models) > 1:
        note += f" Wins and losses are against: {plan.models[0].label}."
    summary = findings.table()._replace(note=note)
    return Outcome(findings, lambda _: [summary, _histogram(runs)])


def _fewer(errors: list[Fraction], others: list[Fraction]) -> int:
    return sum(error < other for error, other in zip(errors, others, strict=True))


def _histogram(runs: Mapping[str, list[Fraction]]) -> Plot:
    every = [error for errors in runs.values() for error in errors]
    width = next(width for width in WIDTHS if max(every) // width - min(every) // width < BINS)
    bins = range(min(every) // width, max(every) // width + 1)
    counts = {name: Counter(error // width for error in errors) for name, errors in runs.items()}
    starts = [float(n * width) for n in bins]
    bars = [
        Series(name, starts, [count[n] for n in bins], "bars", colour=other_colour(index))
        for index, (name, count) in enumerate(counts.items())
    ]
    rows = [[value_text(n * width), *(str(count[n]) for count in counts.values())] for n in bins]
    title, x = "How the shuffles fell", Axis(f"Error, rounded down to steps of {value_text(width)}")
    return Plot(title, x, Axis("Shuffles"), bars, Table(title, ["Error from", *runs], rows))
