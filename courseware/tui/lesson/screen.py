"""A lesson on the screen: what each key does."""

import asyncio
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Literal

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen

from courseware.course.forms import CodeForm, TextForm
from courseware.files import InputError
from courseware.flow.events import Carry, Stage
from courseware.flow.session import Refused
from courseware.tui.app import WIDE, BaseApp
from courseware.tui.keys import KeyBar, key, say
from courseware.tui.lesson.controller import Controller
from courseware.tui.lesson.dialogs import Hints, StartOver, help_dialog
from courseware.tui.lesson.layout import Layout
from courseware.tui.text import line, plain
from courseware.view.downloads import save
from courseware.view.page import Page, Place, Work
from courseware.view.source import Source

if TYPE_CHECKING:
    from courseware.tui.lesson.coding import Coding

ENDINGS = {"": "Finish", "map": "Back to the map", "practice": "Back to practice"}


class LessonScreen(Screen[None]):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "onward"),
        key("escape", "figures('stop')", "stop"),
        key("escape", "back", "back"),
        key("escape", "close_example", "back"),
        key("r,f8", "figures('run')", "run"),
        key("a", "again", "again, on new numbers"),
        key("k,f7", "knobs", "knobs"),
        key("h,f2", "hints", "hints"),
        key("o,ctrl+o", "example", "example"),
        key("w,ctrl+s", "download", "data"),
        key("t,f3", "figures('table')", "table"),
        key("t,f3", "figures('picture')", "picture"),
        key("f,f4", "figures('next_tab')", "figure"),
        key("n,ctrl+n", "step(1)", "next"),
        key("z,f5", "zoom", "zoom"),
        key("escape", "close('map')", "map"),
        key("escape", "close('practice')", "leave"),
        key("p,ctrl+p", "step(-1)", "previous"),
        key("s,f6", "figures('save')", "save"),
        key("ctrl+r", "restart", "start over"),
        key("tab", "move(1, True)"),
        key("shift+tab", "move(-1, True)"),
        key("pagedown", "page(1)"),
        key("pageup", "page(-1)"),
        key("question_mark,f1", "help", "help"),
    ]
    more_keys: Sequence[tuple[str, str]] = ()

    def __init__(
        self,
        title: str,
        source: Source | None,
        notices: Callable[[], Sequence[str]] = tuple,
        *,
        lab: bool = False,
        back_to: Literal["", "map", "practice"] = "",
    ) -> None:
        """`notices` gives lines to stand above the first page, and may be slow.

        With no source, the screen waits for its controller to be given one.
        """
        super().__init__()
        self.first_source, self.notices, self.back_to = source, notices, back_to
        self.panels = Layout(title, ENDINGS[back_to])
        self.controller = Controller(self.panels, self.fail, lab=lab)
        self.controller.shown = self._follow_code
        self.coding: Coding | None = None  # Until a page has a code task.
        self._showing_notices = False

    def compose(self) -> ComposeResult:
        yield self.panels
        yield KeyBar()

    async def on_mount(self) -> None:
        if self.first_source:
            await self.controller.perform(self.controller.begin, self.first_source, None)
            self.call_after_refresh(self.run_worker, self._show_notices)

    async def _show_notices(self) -> None:
        texts = await asyncio.to_thread(self.notices)
        async with self.controller.turn:  # A slow lesson's first page may still be on its way.
            if not self.work:  # Whoever is at work has read them already, and needs the lines.
                self._showing_notices = True
                self.panels.show_banner([line(text, "$warning", "! ") for text in texts if text])

    @property
    def folder(self) -> Path:
        return self.app.folder if isinstance(self.app, BaseApp) else Path()

    def _follow_code(self, is_new: bool) -> None:
        if self.work and any(isinstance(task.form, CodeForm) for task in self.work.tasks):
            from courseware.tui.lesson.coding import Coding

            self.coding = self.coding or Coding(self.controller, self.folder)
            self.controller.add_to = self.coding.with_curve
            self.coding.follow(is_new=is_new)

    def on_unmount(self) -> None:
        if self.coding:
            self.coding.close()

    def on_resize(self) -> None:
        self.panels.lay_out()

    def on_edited(self) -> None:
        self.controller.edited()

    @property
    def page(self) -> Page:
        assert self.panels.page  # Until there is one, `check_action` holds the keys off.
        return self.panels.page

    @property
    def work(self) -> Work | None:
        page = self.panels.page
        return page.body if page and isinstance(page.body, Work) else None

    def fail(self, error: InputError | Refused) -> None:
        if self.panels.page:
            say(self, str(error), error=isinstance(error, InputError))
        else:
            self.panels.show_words(line(str(error), "$error", "✗ "))

    async def leave(self) -> None:
        await self.controller.save_drafts()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "close":
            return parameters == (self.back_to,)
        if not (page := self.panels.page):
            return action == "help"
        figures = self.panels.figures
        match action:
            case "figures":
                return figures.check_action(str(parameters[0]), ())
            case "step":
                return (page.next if parameters == (1,) else page.previous) is not None
            case "hints":
                return bool(self.work and self.work.hints)
            case "example":
                return bool(self.work and self.work.example)
            case "close_example":
                return bool(page.practice) and page.place.stage == "brief"
            case "restart":
                return not page.practice
            case "download":
                return bool(self.work and self.work.downloads)
            case "knobs":
                return bool(figures.knobs) and not self.panels.figures.held
            case "zoom":
                return bool(figures.shown)
            case "again":
                return page.can_go_again
            case "back":
                return self.panels.figures.held
        return True

    async def action_onward(self) -> None:
        if self.controller.jobs:
            return  # What Enter would do depends on a page that has not come yet.
        _, target = self.panels.next_step()
        if self.panels.field:
            await self._submit()
        elif target == self.page.place:
            self.panels.turn_page(1)
        elif self.page.handing_in:
            await self.controller.perform(self.controller.go, target, self.page.handing_in)
        elif isinstance(target, Place):
            await self.action_go(*target)
        elif target or self.panels.figures.held:
            self.panels.visit(target)
        else:
            await (self.action_close(self.back_to) if self.back_to else self.app.action_quit())

    async def _submit(self) -> None:
        panels, controller = self.panels, self.controller
        item, field = panels.tasks.held, panels.field
        assert item
        assert field
        ready = field.prepare()
        panels.on_edited()
        if self.coding and isinstance(item.form, CodeForm):
            self.coding.ask()
        elif not ready:
            controller.edited()
        elif field.blank and not isinstance(item.form, TextForm):
            words = "Choose one first" if item.sort == "prediction" else "Nothing to check yet"
            panels.show_status(plain(words, "$warning"))
        elif item.sort == "prediction":
            self._clear_notices()
            await controller.perform(controller.predict, field.raw)
        elif self.work:
            typed = {id: each.raw for id, each in panels.tasks.fields.items()}
            await controller.perform(controller.check, item.id, self.work.check(item.id, typed))
        else:
            await controller.perform(controller.send, Carry(str(field.raw)))

    def _clear_notices(self) -> None:
        if self._showing_notices:
            self.panels.show_banner([])

    async def action_go(self, stage: Stage, exercise: int) -> None:
        if reason := next((x.why_shut for x in self.page.steps if x.stage == stage), None):
            say(self, reason)
        else:
            self._clear_notices()
            await self.controller.perform(self.controller.go, Place(stage, exercise))

    async def action_step(self, step: int) -> None:
        if place := self.page.next if step > 0 else self.page.previous:
            await self.action_go(*place)

    async def action_close(self, _label: str) -> None:
        async def close() -> None:
            await self.leave()
            self.dismiss()

        await self.controller.perform(close)

    async def action_hints(self) -> None:
        """Asking for hints reads the next open one, but never the answer."""
        if self.work:
            held = self.panels.tasks.held
            hints = Hints(self.work, held.id if held else "", self.action_read)
            await self.app.push_screen(hints)
            await hints.action_next(answer=False)

    async def action_example(self) -> None:
        if self.work and self.work.example:
            await self.action_go(*self.work.example.place)

    async def action_close_example(self) -> None:
        await self.action_step(1)

    async def action_read(self, number: int) -> None:
        if self.work:
            await self.controller.perform(self.controller.send, self.work.hints[number].event)

    def action_download(self) -> None:
        if self.work:
            try:
                names = [path.name for path in save(self.work.downloads, self.folder)]
            except InputError as error:
                self.fail(error)
            else:
                say(self, f"Saved {', '.join(names)} in {self.folder.absolute()}")

    async def action_again(self) -> None:
        await self.controller.perform(self.controller.go_again)

    async def action_restart(self) -> None:
        async def answered(sure: bool | None) -> None:
            if sure:
                await self.controller.perform(self.controller.restart)

        await self.app.push_screen(StartOver(), answered)

    async def action_help(self) -> None:
        await self.app.push_screen(help_dialog(self.more_keys))

    # Keys that move about the page, and send nothing.

    def action_visit(self, id: str) -> None:
        self.panels.visit(self.panels.tasks.items.get(id))

    def action_back(self) -> None:
        self.panels.visit(self.panels.tasks.held)

    def action_move(self, step: int, around: bool = False) -> None:
        self.panels.move(step, around=around)

    def action_page(self, step: int) -> None:
        self.panels.turn_page(step)

    def action_zoom(self) -> None:
        if self.panels.zoomed:
            self.action_back()
        else:
            self.panels.hold_figures(zoomed=True)

    def action_knobs(self) -> None:
        self.panels.hold_figures(zoomed=self.app.size.width < WIDE)

    async def action_figures(self, action: str, *steps: int) -> None:
        panels = self.panels
        await panels.figures.run_action(f"{action}({', '.join(map(str, steps))})")
        if panels.mode == "flowing":
            panels.body.scroll_to(y=panels.figures.virtual_region.y, animate=False, immediate=True)
        elif action in ("next_tab", "table", "picture"):  # The figures' height may change.
            self.call_after_refresh(panels.bring_into_view)
