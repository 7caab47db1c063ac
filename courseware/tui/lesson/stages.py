"""What each stage shows of a State."""

import shlex
from collections.abc import Callable, Sequence
from typing import NamedTuple

from courseware.course.fields import Expression
from courseware.course.values import listed
from courseware.flow.events import STAGES, Stage
from courseware.flow.state import State
from courseware.tui.lesson.page import Ask, Body, Note, Page, Place, Shown, Tally
from courseware.tui.lesson.work import title_of, work
from courseware.tui.prose import prose
from courseware.tui.text import Block, button, clickable, line, plain, spaced, unbroken


class Setting(NamedTuple):
    """What a page says that the state does not know."""

    figures: Callable[[Sequence[Expression]], list[Shown]]
    address: Sequence[str]  # The arguments that name this lesson on a command line.


def page_of(state: State, place: Place, setting: Setting) -> Page:
    lesson = state.lesson
    # A shut place is asked for when another terminal starts over, or the lesson is edited.
    stage = next(s for s in (place.stage, "work", "commit") if not state.why_shut(s))
    last = len(lesson.exercises) - 1
    place = Place(stage, min(place.exercise, last) if stage == "work" else 0)
    predicted, met = state.prediction is not None, not state.unmet
    kept = state.takeaway is not None
    done = (predicted, predicted, met, met and (kept or stage in ("gate", "carry")), met, kept)
    return Page(
        lesson.title,
        state.problem.variant,
        place,
        {each: state.why_shut(each) for each in STAGES},
        frozenset(each for each, flag in zip(STAGES, done, strict=True) if flag),
        [
            Tally(*state.tally(n), state.runs[n], bool(state.why_waiting(each)), each.tasks[0].id)
            for n, each in enumerate(lesson.exercises)
        ],
        work(state, place.exercise, setting.figures)
        if stage == "work"
        else BODIES[stage](state, setting),
    )


def _brief(state: State, setting: Setting) -> Body:
    lesson, variant = state.lesson, state.problem.variant
    notes = [line(f"New numbers: variant {variant}", "$accent", "◆ ")] if variant else []
    head = spaced(notes, prose(state.problem.text(lesson.brief)))
    return Body(head, figures=setting.figures(lesson.show))


def _commit(state: State, setting: Setting) -> Body:
    question = state.problem.prediction
    figures = setting.figures(state.lesson.prediction.show)
    prompt = line(question.prompt, "bold")
    if state.prediction is None:
        rule = line("A prediction cannot be changed, and it is never marked.", "$muted")
        ask = Ask(
            "prediction",
            "prediction",
            prompt,
            "",
            figures,
            question,
            question.options,
            history=[rule],
        )
        return Body(items=[ask], figures=figures)
    chosen = question.options.get(state.prediction, state.prediction)
    blocks = spaced(
        [prompt],
        [line(chosen, "bold $primary", "● ")],
        [line("Your prediction is made. The verdict will come back to it.", "$muted")],
    )
    return Body(items=[Note("prediction", blocks, figures)], figures=figures)


def _verdict(state: State, setting: Setting) -> Body:
    verdict = state.verdict
    assert verdict
    headline = (
        line("It went as you predicted.", "bold $success", "✓ ")
        if verdict.agreed
        else line(
            "It went another way. That costs nothing, and is worth a look.", "bold $accent", "≠ "
        )
    )
    against = [
        line(state.problem.prediction.prompt, "$muted"),
        Block(plain(verdict.predicted), plain("You predicted  ", "$primary")),
        Block(plain(verdict.outcome, "bold"), plain("The outcome    ", "$primary")),
    ]
    head = spaced([headline], against, prose(verdict.text))
    return Body(head, figures=setting.figures(state.lesson.verdict_show))


def _gate(state: State, setting: Setting) -> Body:
    if state.unmet:
        headline = [line("The gate is not met yet.", "bold $warning", "✗ ")]
        headline += [line(f"Still missing: {listed(state.unmet)}.", lead="  ")]
    else:
        headline = [line("The gate is met.", "bold $success", "✓ "), *_assisted(state)]
    rows = [line("Required, unless it says optional", "bold")]
    for number, exercise in enumerate(state.lesson.exercises):
        marks = []
        for task in (task for task in exercise.tasks if task.graded):
            glyph, style = ("✓", "$success") if state.accepted(task.id) else ("○", "$warning")
            words = [glyph, task.id, *([] if task.required else ["(optional)"])]
            marks.append(unbroken(plain(" ".join(words), style)))
        if marks:
            row = plain(f"{title_of(state, number)}  ") + plain("  ").join(marks)
            go = f"screen.go('work', {number})"
            rows.append(Block(clickable(row, go), plain(f"{number + 1:>2}. ", "$muted")))
    return Body(spaced(headline, rows, _hand_in(state, setting)))


def _assisted(state: State) -> list[Block]:
    if state.standing != "assisted":
        return []
    text = "This pass is assisted: you read an answer. Pass on new numbers to make it your own."
    return [line(text, "$warning", "  ")]


def _hand_in(state: State, setting: Setting) -> list[Block]:
    variant, file = state.problem.variant, f"{state.lesson.id}-answers.toml"
    # One word, so that a variant that starts with a dash is not taken for an option.
    words = [*setting.address, *([f"--variant={variant}"] if variant else [])]
    command = f"courseware answers {shlex.join(words)} > {file}"
    return [
        line("To hand in, write your answers to a file", "bold"),
        line(command, "$accent", "  "),
    ]


def _carry(state: State, setting: Setting) -> Body:
    suggested = "\n".join(
        block.body.plain for block in prose(state.problem.text(state.lesson.carry))
    )
    kept = state.takeaway is not None
    ask = Ask(
        "takeaway",
        "text",
        line("What will you carry away? Keep these words, or write your own.", "bold"),
        state.drafts.get("takeaway", suggested),
        checked=state.takeaway,
        feedback=[line("Kept. It is on your course map.", "$success", "✓ ")],
    )
    if not kept:
        return Body(items=[ask])
    again = button("a: Again, on new numbers", "screen.again", "$accent")
    ending = [line("Lesson complete.", "bold $success", "★ "), *_assisted(state)]
    return Body(items=[ask], foot=spaced(ending, _hand_in(state, setting), [Block(again)]))


BODIES: dict[Stage, Callable[[State, Setting], Body]] = {
    "brief": _brief,
    "commit": _commit,
    "verdict": _verdict,
    "gate": _gate,
    "carry": _carry,
}
