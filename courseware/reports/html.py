"""The instructor's report: one page that needs no other file and runs no script."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from courseware.arithmetic.display import counted
from courseware.grading.marking import FOLLOWS
from courseware.grading.results import Result
from courseware.reports.html_learners import learners, ungraded
from courseware.reports.html_parts import bar, card, legend, row, table
from courseware.reports.summary import FEWEST, LessonSummary, TaskSummary, summaries
from courseware.reports.wording import marks, safe, share, shortened, tally

POLICY = "default-src 'none'; style-src 'unsafe-inline'"
STATUSES = ("correct", "wrong", "unreadable", "missing")
TOP = 10
WEAK = 0.2  # The usual floor for an item–rest correlation.


def render(results: Sequence[Result]) -> Iterator[str]:
    lessons = summaries(results)
    title = safe(lessons[0].title if len(lessons) == 1 else counted(len(lessons), "lesson"))
    style = Path(__file__).with_name("report.css").read_text(encoding="utf-8")
    yield (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>Class report: {title}</title>\n<style>\n{style}</style></head><body>\n"
        f'<header><p class="eyebrow">Class report</p><h1>{title}</h1><p>{tally(results)}</p>'
    )
    broken = [result for result in results if result.gate == "error"]
    yield from _contents(lessons, len(broken), sum(result.duplicate for result in results))
    yield "</header><main>\n"
    for lesson in lessons:
        yield f'<section id="lesson-{lesson.id}">'
        if len(lessons) > 1:
            yield f'<h2 class="lesson">{safe(lesson.title)}</h2>'
        yield from _lesson(lesson)
        yield "</section>\n"
    if broken:
        yield from ungraded(broken)
    for lesson in lessons:
        yield from learners(lesson, f"Learners: {lesson.title}" if len(lessons) > 1 else "Learners")
    yield (
        "</main><footer>For the instructor: this page names learners, and shows the outcome of "
        "each prediction.</footer></body></html>\n"
    )


def _contents(lessons: list[LessonSummary], broken: int, twice: int) -> Iterator[str]:
    if twice:
        yield f"<p>{twice:,} share a learner's name with another. All of them are counted.</p>"
    yield "<nav>"
    for lesson in lessons if len(lessons) > 1 else ():
        met = share(lesson.met, lesson.size)
        yield f'<a href="#lesson-{lesson.id}">{safe(lesson.title)}: {met} met</a>'
    if broken:
        yield f'<a class="alert" href="#ungraded">{broken:,} not graded</a>'
    if lessons:
        yield f'<a href="#learners-{lessons[0].id}">Learners</a>'
    yield "</nav>"


def _lesson(lesson: LessonSummary) -> Iterator[str]:
    out_of = f"of {marks(lesson.max_score)}"
    tiles = {
        "Met the gate": (share(lesson.met, lesson.size), f"{lesson.met:,} of {lesson.size:,}"),
        "Median score": (marks(lesson.median), out_of),
        "Mean score": (f"{float(lesson.mean):.2f}", out_of),
        "Lowest score": (marks(min(lesson.scores)), out_of),
    }
    yield '<dl class="tiles">'
    for name, (value, detail) in tiles.items():
        yield f"<div><dt>{name}</dt><dd><b>{value}</b> {detail}</dd></div>"
    yield "</dl>"
    yield from _teach_again(lesson)
    yield '<div class="pair">'
    yield from card("Spread of scores", _spread(lesson))
    yield from card("Predictions against outcomes", _predictions(lesson))
    yield "</div>"
    yield from card("Tasks", _tasks(lesson))
    yield from card("Commonest slips", _slips(lesson))
    yield from card("Common wrong answers that no slip explains", _unexplained(lesson))


def _teach_again(lesson: LessonSummary) -> Iterator[str]:
    hardest = min(lesson.tasks, key=lambda task: task.facility, default=None)
    if not hardest or hardest.facility == 1:
        return
    yield (
        f"<aside><h3>Teach again</h3><p>The hardest task was <b>{hardest.id}</b>, with "
        f"{share(hardest.statuses['correct'], lesson.size)} right. "
        f"<q>{safe(hardest.prompt)}</q></p>"
    )
    if habit := next((slip for slip in lesson.slips if slip.name != FOLLOWS), None):
        yield (
            f"<p>The slip that most learners made was <b>{safe(habit.name)}</b> "
            f"({habit.learners:,} of {lesson.size:,}). <q>{safe(habit.meaning)}</q></p>"
        )
    yield "</aside>"


def _spread(lesson: LessonSummary) -> Iterator[str]:
    bins = lesson.histogram
    most = max(count for _, count in bins)
    yield '<ol class="columns">'
    for score, count in bins:
        yield (
            f"<li><span>{f'{count:,}' if count else ''}</span>"
            f'<i style="height:{210 * count / most:.1f}px"></i><b>{marks(score)}</b></li>'
        )
    binned = "" if set(lesson.scores) <= dict(bins).keys() else ", from each label up to the next"
    yield f'</ol><p class="note">Submissions by score{binned}.</p>'


def _predictions(lesson: LessonSummary) -> Iterator[str]:
    made = [p for result in lesson.results if (p := result.prediction) and p.held is not None]
    if not made:
        yield '<p class="note">No prediction was handed in.</p>'
        return
    texts = {each.given: each.text for each in reversed(made)}
    cases = Counter((each.given, each.held) for each in made)
    given = Counter(each.given for each in made).most_common()
    yield f"<p><q>{safe(made[0].prompt)}</q></p>"
    yield from table(
        "predictions",
        ("Predicted", legend({"correct": "held", "other": "did not"}), ">Learners"),
        (
            row(
                safe(texts[id]),
                bar({"correct": cases[id, True], "other": cases[id, False]}, given[0][1]),
                f">{count:,}",
            )
            for id, count in given
        ),
    )
    outcomes = Counter(each.outcome for each in made).most_common(TOP)
    said = "; ".join(
        f"<q>{safe(text)}</q>" + (f" for {count:,}" if len(outcomes) > 1 else "")
        for text, count in outcomes
    )
    held = sum(bool(each.held) for each in made)
    yield f'<p class="note">{held:,} of {len(made):,} held. The outcome was {said}.</p>'


def _tasks(lesson: LessonSummary) -> Iterator[str]:
    key = legend(dict(zip(STATUSES, STATUSES, strict=True)))
    rows = (_task(task, lesson.size) for task in lesson.tasks)
    yield from table("tasks", ("Task", key, ">Right", ">Discrimination"), rows)
    varied = " Prompts are worded as in the first submission." if lesson.variants > 1 else ""
    yield (
        '<p class="note">The fewer right, the more difficult the task. Discrimination is the '
        "correlation of a task's score with the total of the others: below "
        f"{WEAK}, it does little to tell stronger learners from weaker. It needs {FEWEST} "
        f"submissions, and scores that differ.{varied}</p>"
    )


def _task(task: TaskSummary, size: int) -> str:
    optional = "" if task.required else ' <span class="tag">optional</span>'
    sorts = "–" if task.discrimination is None else f"{task.discrimination:.2f}"
    if task.discrimination is not None and task.discrimination < WEAK:
        sorts = f'<span class="tag alert">weak</span> {sorts}'
    return row(
        f"<b>{task.id}</b>{optional}<small>{safe(task.prompt)}</small>",
        bar({status: task.statuses[status] for status in STATUSES}, size),
        f">{share(task.statuses['correct'], size)}",
        f">{sorts}",
    )


def _slips(lesson: LessonSummary) -> Iterable[str]:
    if not (slips := lesson.slips):
        return ['<p class="note">No wrong answer matches a known slip.</p>']
    rows = [
        row(
            f"<b>{safe(slip.name)}</b><small>{slip.tasks}</small>",
            safe(slip.meaning),
            bar({"wrong": slip.learners}, slips[0].learners),
            f">{slip.learners:,}",
        )
        for slip in slips
    ]
    return _top("slips", ("Slip", "What it means", "", ">Learners"), rows)


def _unexplained(lesson: LessonSummary) -> Iterable[str]:
    if not (answers := lesson.unexplained):
        return ['<p class="note">No two learners gave the same one.</p>']
    rows = [
        row(
            f"<b>{answer.tasks}</b>",
            f"<code>{safe(shortened(answer.name))}</code>",
            bar({"wrong": answer.learners}, answers[0].learners),
            f">{answer.learners:,}",
        )
        for answer in answers[: TOP * TOP]
    ]
    return _top("slips", ("Task", "Answer, as it was read", "", ">Learners"), rows)


def _top(kind: str, headings: Sequence[str], rows: list[str]) -> Iterator[str]:
    yield from table(kind, headings, rows[:TOP])
    if rest := rows[TOP:]:
        yield f'<details class="more"><summary>The next {len(rest):,}</summary>'
        yield from table(kind, headings, rest)
        yield "</details>"
