"""The body of a page, turned into styled blocks of text."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, assert_never

from courseware.course.forms import CodeForm, Form, TextForm
from courseware.course.tasks.base import Raw
from courseware.tui.prose import pictures, prose
from courseware.tui.text import EMPTY, Block, button, clickable, line, plain, spaced, unbroken
from courseware.view.page import (
    TAKEAWAY,
    Brief,
    Carry,
    Commit,
    Gate,
    Page,
    Reveal,
    Shown,
    Summary,
    Verdict,
    Work,
    WorkedTask,
)


class Item(NamedTuple):
    """A task or a reveal. One with a form is still to be answered, and gets a field."""

    id: str
    sort: Literal["task", "prediction", "accepted", "reveal", "shut"]
    blocks: Sequence[Block]
    figures: Shown = ()
    form: Form | None = None
    typed: Raw = ""
    checked: Raw | None = None  # The answer that the feedback is about.
    feedback: Sequence[Block] = ()
    footnote: str = ""
    unmarked: bool = False  # Its answer is kept, and not checked,
    kept: bool = False  # and it has been.


class Blocks(NamedTuple):
    head: Sequence[Block] = ()
    items: Sequence[Item] = ()
    foot: Sequence[Block] = ()
    figures: Shown = ()


def blocks_of(page: Page) -> Blocks:
    match body := page.body:
        case Brief():
            note = line(f"New numbers: variant {page.variant}", "$accent", "◆ ")
            head = spaced([note] if page.variant else [], _marks(page), prose(body.text))
            return Blocks(head, figures=body.figures)
        case Commit():
            return Blocks(items=[_prediction(body)], figures=body.figures)
        case Work():
            return _work(body)
        case Verdict():
            return Blocks(_verdict(body), figures=body.figures)
        case Gate():
            return Blocks(spaced(_marks(page), _gate(body)))
        case Carry():
            return _carry(body, page.can_go_again)
        case Summary():
            return Blocks(_summary(body))
    assert_never(body)


def _prediction(commit: Commit) -> Item:
    task, prompt = commit.task, [line(commit.task.prompt, "bold"), *pictures(commit.task.prompt)]
    if commit.predicted is None:
        rule = "A prediction cannot be changed, and it is never marked."
        return Item(task.id, "prediction", prompt, commit.figures, task.form, footnote=rule)
    made = line("Your prediction is made. The verdict will come back to it.", "$muted")
    blocks = spaced(prompt, [line(commit.predicted, "bold $primary", "● ")], [made])
    return Item(task.id, "accepted", blocks, commit.figures)


def _work(work: Work) -> Blocks:
    title = line(work.title, "bold $primary")
    if work.why_shut:
        return Blocks(spaced([title], [line(work.why_shut, "$warning", "◇ ")]))
    items = [_reveal(item) if isinstance(item, Reveal) else _task(item) for item in work.items]
    foot = hint_ladder(work) if work.hints_in_view else []
    if work.example:
        offer = plain(f"{work.example.label} is open. It counts as a hint. ")
        offer += button("^O: Open", "screen.example", "$accent")
        foot = [Block(offer, plain("◈ ", "$accent")), *foot]
    head = [title, *prose(work.intro)]
    if work.downloads:
        names = ", ".join(each.name for each in work.downloads)
        label = "Your files" if len(work.downloads) > 1 else work.downloads[0].label
        save = button("^S: Save", "screen.download", "$accent")
        head.append(Block(plain(f"{label}: {names} ") + save, plain("↓ ", "$accent")))
    return Blocks(head, items, foot, work.figures)


def _task(task: WorkedTask) -> Item:
    tag = plain(task.number if task.required else f"{task.number}, optional", "$muted")
    match task.status:
        case "correct":
            prompt = Block(plain(task.prompt), plain("✓ ", "bold $success"), tail=tag)
            answer = plain(task.accepted, "bold $success")
            answer += plain("  " + ", ".join(filter(None, ["accepted", task.history])), "$muted")
            answer += plain(task.worth and f". {task.worth}", "$muted")
            return Item(task.id, "accepted", [prompt, Block(answer, plain("  "))], task.figures)
        case "wrong":
            style, glyph = "$error", "✗ "
        case "kept":
            style, glyph = "$success", "✓ "
        case "outdated":
            style, glyph = "$warning", "! "
        case "open" | "unreadable" | "missing":
            style, glyph = "$warning", "? "
        case _:
            assert_never(task.status)
    said = plain(task.feedback, style) + plain(task.remark and f" {task.remark}", "$muted")
    prompt = Block(plain(task.prompt, "bold"), plain("○ ", "$primary"), tail=tag)
    feedback = [Block(said, plain(glyph, style))] if said else []
    if isinstance(task.form, CodeForm) and task.status == "wrong":
        call, *rest = task.feedback.split("\n")  # Then what came of it, and then the likely cause.
        feedback = [Block(plain(call), plain(glyph, style))]
        feedback += [line(x, "$warning" if at else style, "  ") for at, x in enumerate(rest)]
    blocks = [prompt, *pictures(task.prompt)]
    item = Item(task.id, "task", blocks, task.figures, task.form, task.typed, task.checked)
    footnote = " · ".join(filter(None, [task.worth, task.history]))
    unmarked, kept = task.weight is None, task.status == "kept"
    return item._replace(feedback=feedback, footnote=footnote, unmarked=unmarked, kept=kept)


def _reveal(reveal: Reveal) -> Item:
    if reveal.why_shut:
        return Item(
            reveal.id, "shut", [line(f"{reveal.title} · {reveal.why_shut}", "$muted", "◇ ")]
        )
    text = [
        block._replace(lead=plain("  ") + block.lead, hang=plain("  ") + (block.hang or EMPTY))
        for block in prose(reveal.text)
    ]
    title = line(reveal.title, "bold $accent", "◆ ")
    return Item(reveal.id, "reveal", [title, *text], reveal.figures)


def hint_ladder(work: Work, task: str = "") -> list[Block]:
    """This task's rungs, the exercise's, and those that are open for other unfinished tasks."""
    rungs = []
    unfinished = {each.id for each in work.tasks if each.status != "correct"}
    for number, hint in sorted(enumerate(work.hints), key=lambda pair: pair[1].task != task):
        if hint.task not in (task, "") and (hint.why_shut or hint.task not in unfinished):
            continue
        if hint.why_shut:
            rungs.append([line(f"{hint.name} · {hint.why_shut}", "$muted", "◇ ")])
        elif hint.read:
            solutions = (
                [line(prompt, "bold"), *(line(step, lead="  ") for step in steps)]
                for prompt, steps in hint.solutions
            )
            text = spaced(prose(hint.text), *solutions)
            rungs.append([line(hint.name, "bold $accent", "◆ "), *text])
        else:
            offer = plain(f"{hint.name} is open. {hint.warning}".strip() + " ")
            read = button("Read", f"screen.read({number})", "$accent")
            rungs.append([Block(offer + read, plain("◈ ", "$accent"))])
    if any(len(blocks) > 1 for blocks in rungs):
        return spaced(*rungs)
    return [block for blocks in rungs for block in blocks]


def _verdict(verdict: Verdict) -> list[Block]:
    style, glyph = ("bold $success", "✓ ") if verdict.agreed else ("bold $accent", "≠ ")
    against = [
        line(verdict.prompt, "$muted"),
        Block(plain(verdict.predicted), plain("You predicted  ", "$primary")),
        Block(plain(verdict.outcome, "bold"), plain("The outcome    ", "$primary")),
    ]
    return spaced(
        [line(verdict.headline, style, glyph)],
        against if verdict.outcome else [],
        prose(verdict.text),
    )


def _gate(gate: Gate) -> list[Block]:
    if gate.missing:
        headline = [line("The gate is not met yet.", "bold $warning", "✗ ")]
        headline += [line(gate.still_missing, lead="  ")]
    else:
        headline = [line("The gate is met.", "bold $success", "✓ "), *_assisted(gate)]
    rows = [line("Required, unless it says optional", "bold")]
    for number, title, tasks in gate.rows:
        marks = []
        for id, accepted, required in tasks:
            glyph, style = ("✓", "$success") if accepted else ("○", "$warning")
            marks.append(unbroken(plain(f"{glyph} {id}{'' if required else ' (optional)'}", style)))
        row = clickable(plain("  ").join([plain(title), *marks]), f"screen.go('work', {number})")
        rows.append(Block(row, plain(f"{number + 1:>2}. ", "$muted")))
    return spaced(headline, rows, _hand_in(gate))


def _carry(carry: Carry, can_go_again: bool) -> Blocks:
    kept = [line("Kept. It is on your course map.", "$success", "✓ ")]
    prompt = [line(carry.prompt, "bold")]
    item = Item(
        TAKEAWAY, "task", prompt, (), TextForm(), carry.typed, carry.kept, kept, unmarked=True
    )
    if carry.kept is None:
        return Blocks(items=[item])
    again = button("a: Again, on new numbers", "screen.again", "$accent")
    ending = [line("Lesson complete.", "bold $success", "✓ "), *_assisted(carry)]
    return Blocks(
        items=[item], foot=spaced(ending, _hand_in(carry), [Block(again)] if can_go_again else [])
    )


def _summary(summary: Summary) -> list[Block]:
    rows = []
    for title, lesson, went_well, words, place in summary.rows:
        glyph, style = {True: ("✓", "$success"), False: ("↻", "$warning"), None: ("○", "")}[
            went_well
        ]
        name = clickable(plain(title, "bold"), f"screen.go('work', {place.exercise})")
        name += plain(f" · {lesson}", "$muted")
        rows += [Block(name, plain(f"{glyph} ", style)), line(words, lead="  ")]
    remark = [line(summary.remark, "$accent")] if summary.remark else []
    return spaced([line(summary.headline, "bold $primary"), *remark], rows)


def _marks(page: Page) -> list[Block]:
    return [line(page.marks, "$accent")] if page.marks else []


def _assisted(body: Gate | Carry) -> list[Block]:
    return [line(body.assisted, "$warning", "  ")] if body.assisted else []


def _hand_in(body: Gate | Carry) -> list[Block]:
    heading = line("To hand in, write your answers to a file", "bold")
    return [heading, line(body.hand_in, "$accent", "  ")] if body.hand_in else []
