"""A lesson in progress: what each key does."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType

from courseware.course.tasks.base import Raw
from courseware.flow.events import Carry, Check, Predict, Restart, Stage, Visit
from courseware.grading.marking import is_blank
from courseware.tui.app import WIDE, say
from courseware.tui.keys import key
from courseware.tui.lesson.boxes import NumberField
from courseware.tui.lesson.column import Card
from courseware.tui.lesson.page import Place
from courseware.tui.lesson.sheets import Hints, StartOver, help_sheet, unread
from courseware.tui.lesson.turns import Turns
from courseware.tui.text import plain


class Working(Turns):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "onward"),
        key("escape", "figures('stop')", "stop"),
        key("escape", "back", "back"),
        key("r,f8", "figures('run')", "run"),
        key("a", "again", "again, on new numbers"),
        # Without priority: a text box or a grid has first call on the arrows.
        Binding("left", "figures('price', -1)", "price"),
        Binding("right", "figures('price', 1)", show=False),
        Binding("left", "figures('knob', -1)", "turn"),
        Binding("right", "figures('knob', 1)", show=False),
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        key("k,f7", "knobs", "knobs"),
        key("h,f2", "hints", "hints"),
        key("t,f3", "figures('table')", "table"),
        key("t,f3", "figures('picture')", "picture"),
        key("f,f4", "figures('next_tab')", "figure"),
        key("n,ctrl+n", "step(1)", "next"),
        key("z,f5", "zoom", "zoom"),
        key("escape", "close", "map"),
        key("p,ctrl+p", "step(-1)", "previous"),
        key("s,f6", "figures('save')", "save"),
        key("ctrl+r", "restart", "start over"),
        key("tab", "cycle(1)"),
        key("shift+tab", "cycle(-1)"),
        key("pagedown", "page(1)"),
        key("pageup", "page(-1)"),
        key("question_mark,f1", "help", "help"),
    ]
    more_keys: Sequence[tuple[str, str]] = ()

    from_map = False

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if not (page := self.page):
            return action == "help" or (action == "close" and self.from_map)
        match action:
            case "figures":
                return self.gallery.check_action(str(parameters[0]), ())
            case "step":
                return page.beside(1 if parameters == (1,) else -1) is not None
        return {
            "hints": bool(page.body.rungs),
            "knobs": bool(self.gallery.knobs) and self.focused is not self.gallery,
            "zoom": bool(self.gallery.shown),
            "again": page.place.stage in ("gate", "carry") and not page.shut["carry"],
            "back": self.focused is self.gallery,
            "close": self.from_map,
        }.get(action, True)

    async def action_onward(self) -> None:
        assert self.page
        if self._busy:
            return  # What Enter would do depends on a page that has not come yet.
        _, target = self.next_step()
        if self.focused is self.gallery:
            self.action_back()
        elif card := self.card:
            await self._submit(card)
        elif target == self.page.place:
            self.action_page(1)
        elif isinstance(target, Place):
            await self.action_go(*target)
        elif target:
            self.visit(target)
        else:
            await (self.action_close() if self.from_map else self.app.action_quit())

    async def _submit(self, card: Card) -> None:
        self.column.bring_into_view()
        if not card.field.prepare():
            return
        raw = card.field.raw
        if is_blank(raw) and card.item.kind != "text":
            choosing = card.item.kind == "prediction"
            self.flash = plain(
                "Choose one first" if choosing else "Nothing to check yet", "$warning"
            )
            self.show_status()
        elif card.item.kind == "prediction":
            await self.perform(partial(self._predict, str(raw)))
        elif self.page and self.page.place.stage == "carry":
            await self.perform(partial(self.send, Carry(str(raw))))
        else:
            others = [c for c in self.column.cards if c.edited and not is_blank(c.field.raw)]
            answers = {each.item.id: each.field.raw for each in (*others, card)}
            await self.perform(partial(self._check, card.item.id, answers))

    async def _predict(self, option: str) -> None:
        await self.desk.send(Predict(option))
        await self.go(Place("work"))

    async def _check(self, task: str, answers: dict[str, Raw]) -> None:
        await self.send(Check(answers))
        if not (item := self.item) or item.item.id != task:
            return  # The learner has moved on in the meantime.
        still_open = [card for card in self.column.cards if card.item.kind != "text"]
        if isinstance(item, Card) and isinstance(item.field, NumberField) and not item.edited:
            item.field.offer_retry()
        if item not in still_open:
            self.flash = plain("✓ Kept" if isinstance(item, Card) else "✓ Right", "bold $success")
            item = next(iter([*self.pending(after=item), *still_open]), item)
        if isinstance(item, Card) and item.item.id == task and item.item.kind == "text":
            self.hold(None)  # Nothing is left here, so Enter goes on.
        else:
            self.visit(item)

    async def action_go(self, stage: Stage, exercise: int | None = None) -> None:
        assert self.page
        if reason := self.page.shut[stage]:
            say(self, reason)
            return
        if exercise is None:
            exercise = self.page.first_undone
        await self.perform(partial(self.go, Place(stage, exercise)))

    async def action_step(self, step: int) -> None:
        if self.page and (place := self.page.beside(step)):
            await self.action_go(*place)

    def action_back(self) -> None:
        self.visit(self.item)

    async def action_close(self) -> None:
        async def close() -> None:
            await self.leave()
            self.dismiss()

        await self.perform(close)

    async def action_hints(self) -> None:
        """Asking for hints reads the next open one, but never the answer."""
        assert self.page
        await self.app.push_screen(Hints(self.page.body, self.action_read))
        if (rung := unread(self.page.body.rungs, answer=False)) is not None:
            await self.action_read(rung)

    async def action_read(self, rung: int) -> None:
        assert self.page
        await self.perform(partial(self.send, self.page.body.rungs[rung].event))

    async def action_again(self) -> None:
        async def again() -> None:
            await self.leave()
            await self.begin(await self.desk.on_new_numbers(), Place())
            self.save_later(Visit("brief"))

        await self.perform(again)

    async def action_restart(self) -> None:
        async def restart() -> None:
            await self.leave()
            await self.desk.send(Restart())
            await self.begin(self.desk, Place())

        async def answered(sure: bool | None) -> None:
            if sure:
                await self.perform(restart)

        await self.app.push_screen(StartOver(), answered)

    async def action_help(self) -> None:
        await self.app.push_screen(help_sheet(self.more_keys))

    # Keys that move about the page, and send no event.

    def action_move(self, step: int) -> None:
        """To the next item; or, at either end, a line further."""
        items = self.column.reachable
        index = items.index(self.item) + step if self.item in items else -1
        if 0 <= index < len(items):
            self.visit(items[index])
        else:
            self.scroller.scroll_relative(y=step, animate=False, immediate=True)

    def action_cycle(self, step: int) -> None:
        if self.focused is self.gallery:
            self.visit(self.item)
        elif items := self.column.reachable:
            index = items.index(self.item) + step if self.item in items else 0
            self.visit(items[index % len(items)])

    def action_page(self, step: int) -> None:
        gallery = self.gallery
        rows = any(p.hidden - p.top if step > 0 else p.top for p in gallery.visible_panes)
        if self.focused is gallery or (rows and gallery.as_table and gallery.table_room):
            gallery.slide(step * 10)
            return
        lines = step * max(self.scroller.size.height - 2, 1)
        if step > 0 and self.scroller is self.body:  # A figure that is cut off comes next, whole.
            view = self.body.content_region
            cut = [p.region for p in gallery.visible_panes if p.region.bottom > view.bottom]
            lines = min([lines, *(each.y - view.y for each in cut if each.y > view.y)])
        self.scroller.scroll_relative(y=lines, animate=False, immediate=True)

    def action_zoom(self) -> None:
        self._hold_figures(not self.zoomed, zoomed=True)

    def action_knobs(self) -> None:
        self._hold_figures(True, zoomed=self.app.size.width < WIDE)

    def _hold_figures(self, held: bool, *, zoomed: bool) -> None:
        if held:
            self.zoomed = zoomed
            self.set_focus(self.gallery, scroll_visible=False)
            self.body.scroll_to(y=0, animate=False, immediate=True)
            self.lay_out()
        else:
            self.visit(self.item)

    async def action_figures(self, action: str, *steps: int) -> None:
        await self.gallery.run_action(f"{action}({', '.join(map(str, steps))})")
        if self.mode == "flowing":
            self.body.scroll_to(y=self.gallery.virtual_region.y, animate=False, immediate=True)
        elif action in ("next_tab", "table", "picture"):  # The figures' height may change.
            self.call_after_refresh(self.column.bring_into_view)
