"""The strip of stages along the top, and the line that says what Enter does."""

from textual.content import Content

from courseware.arithmetic.display import counted
from courseware.tui.text import EMPTY, Block, button, clickable, plain, side_by_side
from courseware.view.page import Page, Work

PIPS = 12  # With more exercises than this, only the count is shown.


def strip(page: Page, width: int, *, wide: bool) -> Block:
    steps = []
    for each in page.steps:
        stage, done, shut, place, _ = each
        if stage == page.place.stage:
            step = plain(f" {each.name} ", "bold reverse $primary")
        elif done:
            step = plain("✓ ", "$success") + plain(each.name)
        else:
            step = plain(f"{'·' if shut else '○'} {each.name}", "$muted" if shut else "")
        steps.append(clickable(step, f"screen.go({stage!r}, {place.exercise})"))
    title = plain(" ".join(page.title.split()), "bold")
    variant = plain(f" · {page.variant}", "$accent") if page.variant else EMPTY
    for gap in (" ── ", "  ", " ") if wide else ("  ", " "):
        stages = plain(gap, "$line").join(steps)
        if (room := width - stages.cell_length - 2) >= title.cell_length + variant.cell_length:
            break
    # The variant is needed to hand in, so the title gives way first.
    title = title.truncate(max(room - variant.cell_length, 8), ellipsis=True) + variant
    return Block(title.truncate(max(room, 1), ellipsis=True), tail=stages)


def status(page: Page, action: str, flash: Content, more: str, width: int) -> Block:
    """One line: what does not fit is dropped from the end."""
    parts = [button(f"Enter: {action}", "screen.onward"), flash]
    if isinstance(page.body, Work) and page.place.stage == "work":
        tally = page.tallies[page.place.exercise]
        if tally.tasks and not tally.shut:
            ink = "$success" if tally.accepted == tally.tasks else ""
            parts.append(plain(f"{tally.accepted} of {tally.tasks} {page.tallied}", ink))
        if page.body.example and tally.runs:
            parts.append(clickable(plain("◈ ^O: worked example", "bold $accent"), "screen.example"))
        elif page.body.hint_waiting:
            parts.append(clickable(plain("◈ F2: hint open", "bold $accent"), "screen.hints"))
        elif tally.runs and not flash:
            parts.append(plain(counted(tally.runs, "run"), "$muted"))
    tail = [clickable(plain(more, "$accent"), "screen.page(1)"), _pips(page)]
    right = side_by_side(tail)
    while len(parts) > 1 and side_by_side([*parts, right]).cell_length > width:
        parts.pop()
    return Block(side_by_side(parts), tail=right)


def _pips(page: Page) -> Content:
    if page.place.stage != "work" or len(page.tallies) < 2:
        return EMPTY
    pips = []
    for number, tally in enumerate(page.tallies if len(page.tallies) <= PIPS else ()):
        if number == page.place.exercise:
            pip = plain("●", "$primary")
        elif tally.shut:
            pip = plain("·", "$muted")
        else:
            pip = plain("✓", "$success") if tally.accepted == tally.tasks else plain("○")
        pips.append(clickable(pip + " ", f"screen.go('work', {number})"))
    return EMPTY.join(pips) + plain(f"{page.place.exercise + 1}/{len(page.tallies)}", "$muted")
