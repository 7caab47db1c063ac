"""Runs the learner's file when they ask, and again each time that they save it."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from watchfiles import awatch

from courseware.course.forms import CodeForm
from courseware.figures import Figure, Progress
from courseware.files import InputError
from courseware.flow.events import Check
from courseware.tui.keys import KeyBar, say
from courseware.tui.lesson.controller import Controller
from courseware.tui.lesson.fields.code import CodeField
from courseware.tui.text import EMPTY, Block, plain
from courseware.view.page import Work, WorkedTask
from courseware.view.source import Source
from courseware.workshop.folder import Folder, asides
from courseware.workshop.runner import Cancelled
from courseware.workshop.starter import file_for, write_starter

QUIET = 12  # Milliseconds with no further change, after which a save is taken to be whole.
RUNNING = plain("Running your file…", "$accent")
SAME = plain("Same results as before", "$warning")


class Coding:
    """Opening a lesson runs nothing. After one Enter or save, each code page runs as it opens."""

    def __init__(self, controller: Controller, path: Path) -> None:
        self.controller, self.layout, self.folder = controller, controller.layout, Folder(path)
        self._asked = self._watching = False
        self._closed = asyncio.Event()  # Cancelling a watch would wait for its thread.
        self._latest = 0  # Counts the runs, so that only the last one is handed in.

    @property
    def _tasks(self) -> list[tuple[WorkedTask, CodeForm]]:
        page = self.layout.page
        tasks = page.body.tasks if page and isinstance(page.body, Work) else []
        return [(task, task.form) for task in tasks if isinstance(task.form, CodeForm)]

    def follow(self, *, is_new: bool) -> None:
        """A page has been shown."""
        try:
            self._describe()
        except InputError as error:
            self.controller.fail(error)
        else:
            if is_new and self._asked and any(x.status != "correct" for x, _ in self._tasks):
                self.start()

    def _describe(self) -> None:
        for task, form in self._tasks:
            file = file_for(form, self.folder.path)
            if not self._watching and file.parent.is_dir():
                self._watching = True
                self.layout.run_worker(self._watch(file))
            if isinstance(field := self.layout.tasks.fields.get(task.id), CodeField):
                name = plain(str(self.folder.path / file.name), "bold $accent")
                if file.exists():
                    field.on_enter, words = "Run", plain("Edit ") + name + ". Each save runs it."
                else:
                    field.on_enter = "Write the starter file"
                    words = plain("Enter writes ") + name + ", to open in your editor."
                field.lines = [Block(words, plain("› ", "$primary"))]
                self.layout.tasks.redraw(task.id)
        self.layout.bring_into_view()
        self.layout.show_status()

    async def _watch(self, file: Path) -> None:
        def matters(_: object, name: str) -> bool:
            return Path(name).name == file.name

        # The folder, since an editor may save by renaming another file over the old one.
        with suppress(OSError):  # Enter still runs it.
            async for _ in awatch(
                file.parent,
                watch_filter=matters,
                recursive=False,
                step=QUIET,
                stop_event=self._closed,
            ):
                self.start()

    def ask(self) -> None:
        """Enter was pressed."""
        try:
            write_starter(self._tasks[0][1], self.folder.path)
            self._describe()
        except InputError as error:
            self.controller.fail(error)
        else:
            self.start()

    def start(self) -> None:
        if not (tasks := self._tasks) or not file_for(tasks[0][1], self.folder.path).exists():
            return
        self._drop_run()
        self._asked = True
        for bar in self.layout.screen.query_children(KeyBar):
            bar.forget_notice()
        if forms := {task.id: form for task, form in tasks if task.status != "correct"}:
            self.layout.show_status(RUNNING)
            self.layout.run_worker(self._run(forms, self._latest, self.controller.source))
        elif any(form.curve for _, form in tasks):
            self.layout.figures.use(self.controller.run)
            self.layout.lay_out()

    def close(self) -> None:
        self._closed.set()
        self._drop_run()

    def _drop_run(self) -> None:
        self._latest += 1
        self.folder.cancel()

    async def _run(self, forms: Mapping[str, CodeForm], number: int, source: Source) -> None:
        with suppress(Cancelled):
            try:
                answers = await asyncio.to_thread(self.folder.results, forms)
            except InputError as error:
                self.layout.show_status(EMPTY)
                self.controller.fail(error)
            else:
                await self.controller.perform(self._hand_in, answers, number, source)

    async def _hand_in(self, answers: Mapping[str, str], number: int, source: Source) -> None:
        if number != self._latest or source is not self.controller.source:
            return
        checked = {task.id: task.checked for task, _ in self._tasks if task.status != "outdated"}
        if not (changed := {id: raw for id, raw in answers.items() if raw != checked.get(id)}):
            self.layout.flash = SAME
            return
        held = self.layout.tasks.held
        await self.controller.check(held.id if held and held.id in changed else "", Check(changed))
        right = (x.id for x, _ in self._tasks if x.id in changed and x.status == "correct")
        if remarks := [remark for id in right for remark in asides(changed[id])]:
            say(self.layout, " ".join(remarks))

    def with_curve(self, figures: Sequence[Figure], progress: Progress) -> Sequence[Figure]:
        """An experiment's figures, with the learner's own line if this page has one."""
        forms = [form for task, form in self._tasks if form.curve and task.status == "correct"]
        if not forms:
            return figures
        if not self._asked or not file_for(forms[0], self.folder.path).exists():
            more = " Save your file to draw your own line."
            return [figure._replace(note=figure.note + more) for figure in figures]
        progress(0.5)
        try:
            return self.folder.with_curve(forms[0], figures)
        except Cancelled:
            return figures
