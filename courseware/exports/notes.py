"""Say what an export loses of a lesson, where several targets lose the same."""

from typing import assert_never

from courseware.course.fields import names_in
from courseware.course.forms import (
    BoardForm,
    CodeForm,
    GridForm,
    NumberForm,
    OrderForm,
    PickForm,
    TextForm,
    WordForm,
)
from courseware.exports.batch import Batch
from courseware.exports.keys import TaskKey
from courseware.view.tasks import Task

PART_MARKS = (
    "Full marks go to the same answers, but a partly right one earns part marks, where `grade` "
    "gives none unless part_credit = true. Feedback on the answer as a whole is left out."
)
SAME_MARKS = "Part credit is as in `grade`. Feedback on the answer as a whole is left out."


def note_handout(batch: Batch) -> None:
    """For any target that sets out the whole problem at once, where the terminal unfolds it."""
    lesson = batch.lesson
    batch.note(
        "A lab is not live. Its figures and tables are those of each variant's own run, "
        "with every knob at its start.",
        (name for name in lesson.fixtures if name in lesson.slow),
    )
    batch.note(
        "The verdict, the takeaway and any reveals are left out, since they give keys away. "
        "--key FILE writes them, with the working."
    )
    if lesson.prediction:
        batch.note(
            "The prediction is asked and not scored, but nothing keeps the work shut until then."
        )
    batch.note_exercises(
        "Open from the start, without the pictures that wait for earlier answers.",
        lambda exercise: exercise.after,
    )
    printed = [
        [
            exercise.intro,
            exercise.printed(),
            exercise.download,
            [[x.prompt, exercise.printed(x)] for x in exercise.tasks],
        ]
        for exercise in lesson.exercises
    ]
    used = lesson.sources(names_in(printed))
    batch.note(
        "A later question is worded or drawn from this task's key, and may give it away.",
        (task.id for task in lesson.tasks if task.name in used),
    )


def note_quiz(batch: Batch, system: str) -> None:
    """For a system that marks each box by itself."""
    lesson = batch.lesson
    note_handout(batch)
    batch.note(f"{system} gives marks, and has no gate. Set a pass mark in its place.")
    batch.note(
        "No credit is given for following rightly from an earlier wrong answer.",
        (
            task.id
            for task in lesson.tasks
            if task.follow_credit
            and names_in(task.follows or task.key_parts()) & lesson.mentioned.keys()
        ),
    )
    if batch.roster:
        batch.note(f"{system} draws variants at random, so a learner may get another's.")


def note_task(batch: Batch, system: str, task: Task, key: TaskKey) -> None:
    about, taken = [task.id], "what follows from any of them"
    parts = SAME_MARKS if task.part_credit else PART_MARKS
    match task.form:
        case NumberForm():
            batch.note(f"{system} takes one number, and no arithmetic, fraction or % sign.", about)
        case WordForm():
            spaces = "Spaces inside a word must be as in the key, or all left out"
            batch.note(f"{spaces}. {system} ignores case.", about)
        case PickForm(several=several):
            if several:
                batch.note(parts, about)
                taken = "only what follows from the first"
        case GridForm() | OrderForm():
            batch.note("Asked as a drop-down list for each column or place.", about)
            batch.note(parts, about)
        case BoardForm():
            batch.note("Asked as a choice among written answers, beside a still picture.", about)
        case TextForm():
            batch.note("Asked as an essay that carries no marks.", about)
        case CodeForm():
            batch.note(
                f"{system} runs no code, so this is asked as an essay, to mark by hand. To have it "
                "marked for you, collect answer files or use the Gradescope export.",
                about,
            )
        case _:
            assert_never(task.form)
    if len(key.cases) > 1:
        batch.note(f"Builds on a choice with several right answers, and takes {taken}.", about)
