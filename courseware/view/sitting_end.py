"""The pages that end a sitting: before a test is handed in, and how it all went."""

from collections.abc import Sequence

from courseware.arithmetic.display import counted
from courseware.flow.practice.learning import learning_in
from courseware.flow.practice.memory import day_of
from courseware.flow.practice.sitting import Item, Sitting
from courseware.view.page import Outcome, Place, Summary, Tally
from courseware.view.practice import when

RESULTS = {
    "clean": "Right first time.",
    "hinted": "Right, with help.",
    "mended": "Right, once mended.",
    "struggled": "Right, after several tries.",
    "shown": "You read the answer.",
    "missed": "Not solved.",
}


def before_handing_in(sitting: Sitting, tallies: Sequence[Tally]) -> Summary:
    rows = tuple(
        _row(item, number, x.accepted == x.tasks or None, f"{x.accepted} of {x.tasks} answered.")
        for number, (item, x) in enumerate(zip(sitting.items, tallies, strict=True))
    )
    blank = sum(each.tasks - each.accepted for each in tallies)
    warning = f"{counted(blank, 'task')} with no answer will be marked wrong. " if blank else ""
    return Summary("Ready to hand in?", f"{warning}Nothing can be changed afterwards.", rows)


def summary(sitting: Sitting, tallies: Sequence[Tally]) -> Summary:
    lessons = {item.exercise.lesson.id: item.exercise.lesson for item in sitting.items}
    learnings = {id: learning_in(lesson, sitting.store) for id, lesson in lessons.items()}
    today, rows, clean = day_of(sitting.store.clock()), [], 0
    for number, (item, tally) in enumerate(zip(sitting.items, tallies, strict=True)):
        review = sitting.review(item, is_over=sitting.is_test)
        words = [RESULTS[review.went.result] if review else "Left for later."]
        if sitting.is_test:
            words = [f"{tally.accepted} of {tally.tasks} right."]
        if review and (slips := dict.fromkeys(name for _, _, name, _ in review.went.slips)):
            words.append(f"Slip{'s' if len(slips) > 1 else ''}: {'; '.join(slips)}.")
        for memory in learnings[item.exercise.lesson.id].memories if review else ():
            if memory.exercise == item.exercise.name:
                gone = dict.fromkeys(
                    x.name for x in memory.slips if x.gone and x.clear[-1] == today
                )
                words += [f"A slip has gone: {name}." for name in gone]
                words += ["Mastered."] if memory.mastered else []
                back = when(memory.due, today, "in your next sitting")
                words += [f"It comes back {back}."] if memory.returns else []
        is_clean = review and review.went.result == "clean"
        clean += bool(is_clean)
        rows.append(_row(item, number, is_clean, " ".join(words)))
    tried = sum(row.went_well is not None for row in rows)
    headline = f"{clean} of {counted(tried, 'exercise')} right first time."
    if left := len(rows) - tried:
        headline = (
            f"{headline if tried else ''} {counted(left, 'exercise')} left for later.".strip()
        )
    if sitting.is_test:
        right, tasks = sum(x.accepted for x in tallies), sum(x.tasks for x in tallies)
        headline = f"{right} of {counted(tasks, 'task')} right."
    mastered = [lessons[id].title for id, x in learnings.items() if x.progress.mastered]
    return Summary(headline, " ".join(f"You have mastered “{x}”." for x in mastered), tuple(rows))


def _row(item: Item, number: int, went_well: bool | None, words: str) -> Outcome:
    exercise = item.exercise
    title = item.session.state.dealt.exercise_title(exercise.number)
    return Outcome(title, exercise.lesson.title, went_well, words, Place("work", number))
