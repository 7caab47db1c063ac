"""The lesson's help, its ladder of hints, and the question before starting over."""

from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar

from textual.binding import BindingType

from courseware.tui.dialog import Dialog, key_table
from courseware.tui.keys import key
from courseware.tui.lesson.bodies import hint_ladder
from courseware.tui.text import Block, button, line, plain, spaced
from courseware.view.page import Work

KEYS = [
    ("Enter", "Check the answer, or go on"),
    ("Tab  ↑↓", "Move between tasks and options. PgUp and PgDn scroll"),
    ("Space  1-9", "Choose an option, mark a column, or lift and drop an item"),
    ("Space  u", "On a picture: place a split, or cut or restore a branch; and undo"),
    ("n  ^N", "Next stage or exercise"),
    ("p  ^P", "Previous stage or exercise"),
    ("h  F2", "Hints, for the task in hand and its exercise"),
    ("o  ^O", "In practice, after a slip: a worked example on other numbers"),
    ("i  ^T", "Glossary: what a term means"),
    ("t  F3", "Flip between a picture and its table"),
    ("f  F4", "Next figure"),
    ("z  F5", "Fill the screen with the figures"),
    ("s  F6", "Save the figures as SVG and CSV"),
    ("w  ^S", "Save the exercise's data as CSV"),
    ("k  F7", "Take hold of an experiment's knobs"),
    ("←→", "Move the price, or turn a knob"),
    ("a", "After a pass: again, on new numbers"),
    ("^R", "Start over"),
    ("d  F9", "Light or dark"),
    ("Esc", "Stop an experiment, or go back"),
    ("q  ^Q", "Quit. Your work is saved as you go"),
]
NO_HINTS = "Here, hints belong to single tasks. Move to one that has some, and ask again."
RULES = (
    "In a text box letters are text, so use the second key. ^ is Ctrl. The mouse works too. "
    "Hints open by evaluated runs: checks that hold a readable answer that you have not tried."
)


def help_dialog(extra: Sequence[tuple[str, str]] = ()) -> Dialog:
    return Dialog("Keys", spaced(key_table([*extra, *KEYS]), [line(RULES, "$muted")]))


class StartOver(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("y", "dismiss(True)", "start over"),
        key("n", "dismiss(False)"),
    ]

    def __init__(self) -> None:
        text = (
            "This clears your answers, hints and any prediction in this lesson. "
            "The history is kept, and an answer that you have read still counts as read."
        )
        choices = [
            button("y: Start over", "screen.dismiss(True)", "$error"),
            button("Esc: Keep my work", "screen.dismiss(False)"),
        ]
        super().__init__("Start over?", spaced([line(text)], [Block(plain("  ").join(choices))]))


class Hints(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("r", "next(False)", "read the next hint"),
        key("a", "next(True)", "read the answer"),
        key("h,f2", "dismiss(False)"),
    ]

    def __init__(self, work: Work, task: str, read: Callable[[int], Awaitable[None]]) -> None:
        super().__init__("Hints", hint_ladder(work, task) or [line(NO_HINTS, "$muted")])
        self.work, self.task_id, self.action_read = work, task, read

    def follow(self, work: Work) -> None:
        self.work = work
        self.text.show(hint_ladder(work, self.task_id))
        self.call_after_refresh(self.refresh_bindings)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "next":
            return self.work.unread(answer=bool(parameters[0]), task=self.task_id) is not None
        return super().check_action(action, parameters)

    async def action_next(self, answer: bool) -> None:
        if hint := self.work.unread(answer=answer, task=self.task_id):
            await self.action_read(self.work.hints.index(hint))
