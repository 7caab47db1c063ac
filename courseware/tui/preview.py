"""A lesson shown live while its author edits it. Nothing is saved."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from textual.binding import BindingType
from watchfiles import awatch

from courseware.arithmetic.display import counted
from courseware.course.lesson import Lesson
from courseware.course.loading import load_lesson
from courseware.course.pictures import PictureError, picture_path
from courseware.files import Fault, InputError
from courseware.flow.events import Check
from courseware.flow.session import Refused
from courseware.flow.state import Rules
from courseware.flow.store import Store
from courseware.grading.writing import key_answers
from courseware.tui.dialog import Dialog
from courseware.tui.keys import key
from courseware.tui.lesson.screen import LessonScreen
from courseware.tui.text import Block, clickable, fault_line, plain
from courseware.view.page import Place
from courseware.view.source import LocalSource

VARIANTS = 20  # Tried after each save. `courseware check` tries more.
FAULTS_SHOWN = 2


class PreviewScreen(LessonScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("v,f12", "variant(1)", "variant"),
        key("V,shift+f12", "variant(-1)"),
        key("l,ctrl+l", "lock", "locks"),
        key("g,ctrl+g", "solve", "give the keys"),
        key("e,ctrl+o", "faults"),
    ]
    more_keys = (
        ("v  F12", "Next variant. With Shift, the one before"),
        ("l  ^L", "Lock what a learner would find shut, or open it all again"),
        ("g  ^G", "Give the right answers to this exercise"),
        ("e  ^O", "List every fault"),
    )

    def __init__(self, path: Path, variant: str | None, course: Path | None = None) -> None:
        super().__init__(path.name, None)
        self.path, self.course, self.store = path, course, Store(None)
        self.named, self.number = variant, 0
        self.locked = False
        self.faults: Sequence[Fault] = ()
        self.checking = True
        self.lesson: Lesson | None = None  # The last that loaded.
        self._left = asyncio.Event()  # Cancelling a watch would wait for its thread.

    def on_unmount(self) -> None:
        self._left.set()

    async def on_mount(self) -> None:
        with suppress(InputError):  # To know which folders to watch. Reloading reports it.
            self.lesson = load_lesson(self.path)
        self.run_worker(self._watch())
        await self.controller.perform(self._reload)

    async def _watch(self) -> None:
        def matters(_: object, name: str) -> bool:
            return Path(name) in self._files() or name.lower().endswith(".csv")

        while not self._left.is_set():
            # Folders, since an editor may save by renaming another file over the old one.
            folders = self._folders()
            async for _ in awatch(
                *folders, watch_filter=matters, recursive=False, step=15, stop_event=self._left
            ):
                await self.controller.perform(self._reload)
                if self._folders() != folders:
                    break

    def _files(self) -> set[Path]:
        """The lesson, its pictures, and the folders that lead to them, which may not exist yet."""
        files, folder = {self.path.resolve()}, self.path.parent.resolve()
        for name in self.lesson.pictures if self.lesson else ():
            with suppress(PictureError):
                path = picture_path(folder, name)
                files |= {path, *path.parents} - {folder, *folder.parents}
        return files

    def _folders(self) -> set[Path]:
        return {file.parent for file in self._files() if file.parent.is_dir()}

    async def _reload(self) -> None:
        self.faults, self.checking = (), True
        try:
            self.lesson = await asyncio.to_thread(load_lesson, self.path)
            await self._reopen()
        except InputError as error:
            self.faults = error.faults
        self._show_banner()
        self.call_after_refresh(self.run_worker, self._check_file, group="check", exclusive=True)

    async def _check_file(self) -> None:
        def check() -> list[Fault]:
            from courseware.authoring.checking import check_file

            return check_file(self.path, VARIANTS, self.course, lab_runs=0)

        await asyncio.sleep(0.1)  # A burst of saves is checked once.
        found = await asyncio.to_thread(check)
        self.faults, self.checking = found or self.faults, False
        self._show_banner()

    async def _reopen(self) -> None:
        if self.lesson:
            variant = f"preview-{self.number}" if self.number else self.named
            rules, page = Rules(all_open=not self.locked), self.panels.page
            source = LocalSource(self.lesson, variant, self.store, [str(self.path)], rules)
            same = page is not None and page.variant == variant
            await self.controller.begin(source, page.place if page else Place(), keep=same)

    def fail(self, error: InputError | Refused) -> None:
        if isinstance(error, InputError):
            self.faults = error.faults
            self._show_banner()
        else:
            super().fail(error)

    def _show_banner(self) -> None:
        if self.faults:
            found = clickable(plain(counted(len(self.faults), "fault"), "$error"), "screen.faults")
            if len(self.faults) > FAULTS_SHOWN:
                found += plain(" (^O lists all)", "$muted")
        else:
            found = (
                plain("checking…", "$muted") if self.checking else plain("✓ no faults", "$success")
            )
        locks = "locked as for a learner" if self.locked else "all open"
        about = plain(f" {self.path.name} · {locks} · F12 variant", "$muted")
        title = Block(plain("Preview", "bold $accent") + about, tail=found)
        self.panels.show_banner([title, *map(fault_line, self.faults[:FAULTS_SHOWN])])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "faults":
            return bool(self.faults)
        if action == "solve":
            return bool(self.work and self.panels.tasks.fields)
        return super().check_action(action, parameters)

    async def action_variant(self, step: int) -> None:
        self.number = max(self.number + step, 0)
        await self.controller.perform(self._reopen)

    async def action_again(self) -> None:
        await self.action_variant(1)

    async def action_lock(self) -> None:
        self.locked = not self.locked
        await self.controller.perform(self._reopen)
        self._show_banner()

    async def action_solve(self) -> None:
        async def solve(ids: list[str]) -> None:
            source = self.controller.source
            assert isinstance(source, LocalSource)
            keys = await self.controller.call(lambda: key_answers(source.session.state.problem))
            await self.controller.send(Check({id: keys[id] for id in ids if id in keys}))

        await self.controller.perform(solve, list(self.panels.tasks.fields))

    async def action_faults(self) -> None:
        await self.app.push_screen(Dialog("Faults", map(fault_line, self.faults)))
