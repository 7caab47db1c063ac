"""The lesson's help, its ladder of hints, and the question before starting over."""

from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar

from textual.binding import BindingType

from courseware.tui.keys import key
from courseware.tui.lesson.page import Body
from courseware.tui.sheet import Sheet, key_table
from courseware.tui.text import Block, button, line, plain, spaced
from courseware.view.page import Hint

KEYS = [
    ("Enter", "Check the answer, or go on"),
    ("Tab  ↑↓", "Move between tasks and options. PgUp and PgDn scroll"),
    ("Space  1-9", "Choose an option, mark a column, or lift and drop an item"),
    ("n  ^N", "Next stage or exercise"),
    ("p  ^P", "Previous stage or exercise"),
    ("h  F2", "Hints"),
    ("t  F3", "Flip between a picture and its table"),
    ("f  F4", "Next figure"),
    ("z  F5", "Fill the screen with the figures"),
    ("s  F6", "Save the figures as SVG and CSV"),
    ("k  F7", "Take hold of an experiment's knobs"),
    ("←→", "Move the price, or turn a knob"),
    ("a", "After a pass: again, on new numbers"),
    ("^R", "Start over"),
    ("d  F9", "Light or dark"),
    ("Esc", "Stop an experiment, or go back"),
    ("q  ^Q", "Quit. Your work is saved as you go"),
]
RULES = (
    "In a text box letters are text, so use the second key. ^ is Ctrl. The mouse works too. "
    "Hints open by evaluated runs: checks that hold a readable answer that you have not tried."
)


def help_sheet(extra: Sequence[tuple[str, str]] = ()) -> Sheet:
    return Sheet("Keys", spaced(key_table([*extra, *KEYS]), [line(RULES, "$muted")]))


class StartOver(Sheet):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("y", "dismiss(True)", "start over"),
        key("n", "dismiss(False)"),
    ]

    def __init__(self) -> None:
        text = (
            "This clears your prediction, answers and hints in this lesson. "
            "The history is kept, and an answer that you have read still counts as read."
        )
        choices = [
            button("y: Start over", "screen.dismiss(True)", "$error"),
            button("Esc: Keep my work", "screen.dismiss(False)"),
        ]
        super().__init__("Start over?", spaced([line(text)], [Block(plain("  ").join(choices))]))


class Hints(Sheet):
    # Low, and with no shade, so that the fixture can be read along with the hint.
    DEFAULT_CSS = """
    Hints { align: center bottom; background: transparent; }
    Hints > Vertical { border: round $accent; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        key("r", "next(False)", "read the next hint"),
        key("a", "next(True)", "read the answer"),
        key("h,f2", "dismiss(False)"),
    ]

    def __init__(self, body: Body, read: Callable[[int], Awaitable[None]]) -> None:
        super().__init__("Hints", body.ladder)
        self.rungs, self.read = body.rungs, read

    def follow(self, body: Body) -> None:
        self.rungs = body.rungs
        self.text.show(body.ladder)
        self.call_after_refresh(self.refresh_bindings)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "next":
            return unread(self.rungs, answer=bool(parameters[0])) is not None
        return super().check_action(action, parameters)

    async def action_next(self, answer: bool) -> None:
        if (rung := unread(self.rungs, answer=answer)) is not None:
            await self.read(rung)

    async def action_read(self, rung: int) -> None:
        await self.read(rung)


def unread(rungs: Sequence[Hint], *, answer: bool) -> int | None:
    """The first rung of this sort that is open and has not been read."""
    found = (
        n for n, r in enumerate(rungs) if not r.why_shut and not r.read and r.event.answer == answer
    )
    return next(found, None)
