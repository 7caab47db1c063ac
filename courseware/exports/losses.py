"""Say what a target loses of a lesson, where several targets lose the same."""

from courseware.course.fields import names_in
from courseware.course.handout import on_paper
from courseware.exports.asks import Ask, Number, Pick, decimal
from courseware.exports.job import Job


def note_still(job: Job) -> None:
    """For any target that prints the problems once, where the terminal unfolds them."""
    lesson = job.lesson
    job.note(
        "A lab is not live. Its figures and tables are those of each variant's own run, "
        "with every knob at its start.",
        (name for name in lesson.fixtures if name in lesson.slow),
    )
    job.note(
        "The verdict, the takeaway and any reveals are left out, since they give keys away. "
        "--key FILE writes them, with the working."
    )
    job.note("The prediction is asked and not scored, but nothing keeps the work shut until then.")
    job.note(
        "Open from the start, without the pictures that wait for earlier answers.",
        job.exercises(lambda exercise: exercise.after),
    )
    for exercise in lesson.exercises:
        shown = [task.show for task in exercise.tasks if not exercise.after]
        words = [exercise.intro, [task.prompt for task in exercise.tasks]]
        used = lesson.sources(names_in(words, on_paper(exercise), shown))
        job.note(
            "A later question is worded or drawn from this task's key, and may give it away.",
            (task.id for task in lesson.tasks if task.name in used),
        )


def note_quiz(job: Job, system: str) -> None:
    """For a system that marks each box by itself."""
    lesson = job.lesson
    note_still(job)
    job.note(f"{system} gives marks, and has no gate. Set a pass mark in its place.")
    job.note(
        f"{system} takes one number, and no arithmetic, fraction or % sign.",
        (task.id for task in lesson.tasks if task.kind == "number"),
    )
    job.note(
        "No credit is given for following rightly from an earlier wrong answer.",
        (
            task.id
            for task in lesson.tasks
            if task.follow_credit
            and names_in(task.follows or task.key_parts()) & lesson.mentioned.keys()
        ),
    )
    if job.roster:
        job.note(f"{system} draws variants at random, so a learner may get another's.")


def note_ask(job: Job, system: str, ask: Ask) -> None:
    about, task = [ask.id], ask.question.task
    several = any(isinstance(part, Pick) and part.several for part in ask.parts)
    if not ask.parts:
        marks = f"{system} cannot mark this kind of task. " if task.graded else ""
        job.note(f"{marks}Asked as an essay that carries no marks.", about)
    if len(ask.parts) > 1:
        job.note("Asked as a drop-down list for each column or place.", about)
    if len(ask.parts) > 1 or several:
        job.note(
            "Full marks go to the same answers, but a partly right one earns part marks, "
            "and feedback on the answer as a whole is left out.",
            about,
        )
    if len(ask.cases) > 1:
        taken = "only what follows from the first" if several else "what follows from any of them"
        job.note(f"Builds on a choice with several right answers, and takes {taken}.", about)


def typable(job: Job, ask: Ask, number: Number, places: int) -> Number:
    if (wider := number.typable(places)) != number:
        cure = f"so the tolerance is widened to {decimal(wider.tolerance)}"
        job.note(f"No decimal that can be typed would pass, {cure}.", [ask.id])
    return wider
