"""The words on the course map."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from courseware.course.catalog import lesson_files
from courseware.course.loading import read_document
from courseware.figures import Drawing, Node, Table
from courseware.files import Fault, InputError
from courseware.tui.text import (
    GAP,
    Block,
    button,
    clickable,
    fault_line,
    line,
    plain,
    progress_bar,
    spaced,
)
from courseware.view.course_map import Entry


def heading(entries: Sequence[Entry]) -> Block:
    passed = sum(entry.progress.done for entry in entries)
    bar = progress_bar(passed / len(entries), min(2 * len(entries), 24), "$success")
    tail = bar + f" {passed} of {len(entries)} passed"
    if due := sum(entry.progress.due for entry in entries):
        tail = button(f"p: Practise {due} due", "screen.practice", "$accent") + "  " + tail
    return Block(plain("Course map", "bold"), tail=tail)


def outline(folder: Path, *, roomy: bool) -> list[Block]:
    """The rows, from what the files say of themselves before they are validated."""
    found = []
    for path in lesson_files(folder):
        with suppress(InputError):
            data = read_document(path).data
            if "exercises" in data and type(order := data.get("order", 1000)) is int:
                found.append(
                    (order, path.stem, str(data.get("title", "")), str(data.get("summary", "")))
                )
    blocks = []
    for number, (*_, title, summary) in enumerate(sorted(found), 1):
        blocks.append(line(title, "$muted", f"{number:>2}    "))
        if roomy:
            blocks += [line(summary, "$muted", " " * 6), GAP]
    return blocks


def _state(entry: Entry) -> tuple[str, str, str]:
    """A glyph, the words, and their style."""
    progress = entry.progress
    if progress.mastered:
        return "★", "mastered", "bold $success"
    if progress.standing == "passed":
        return "✓", "passed", "$success"
    if progress.standing == "assisted":
        return "✓", "passed, assisted", "$warning"
    if progress.standing == "started":
        tasks = entry.tasks
        return "◐", f"{progress.accepted} of {tasks} accepted", "$primary"
    return ("○", "open", "") if entry.open else ("·", "not yet", "$muted")


def row(entry: Entry, number: int, *, chosen: bool, known: bool, roomy: bool) -> list[Block]:
    action = f"screen.click({number})"
    glyph, words, style = _state(entry) if known else (" ", "…", "$muted")
    lead = plain(f"{number + 1:>2} ", "$muted") + plain(f"{glyph} ", style)
    dim = "$muted" if glyph == "·" else "bold"
    title = plain(f" {entry.title} ", "bold reverse $primary" if chosen else dim)
    kinds = [
        kind
        for kind, applies in (
            ("lab", entry.lab),
            ("optional", entry.optional and not entry.progress.marks),
        )
        if applies
    ]
    title += plain(f" {', '.join(kinds)}", "$muted")
    tail = plain("→ next  " if entry.next else "", "bold $accent")
    tail += plain(f"{entry.progress.due} due  " if entry.progress.due else "", "$accent")
    tail += plain(f"{words} ", style)
    blocks = [
        Block(clickable(title, action), clickable(lead, action), tail=clickable(tail, action))
    ]
    if roomy and entry.summary:
        blocks.append(Block(clickable(plain(entry.summary, "$muted"), action), plain(" " * 6)))
    return [*blocks, GAP] if roomy else blocks


def detail(entry: Entry, entries: Sequence[Entry], *, known: bool, roomy: bool) -> list[Block]:
    progress = entry.progress
    facts = [entry.reason if known else "Working out your progress…"]
    if entry.outlook:
        facts.append(entry.outlook)
    if progress.marks:
        facts.append(progress.marks)
    if progress.variant:
        facts.append(f"You were last on variant {progress.variant}.")
    verbs = {"started": "Resume", "not-started": "Start" if entry.open else "Open it anyway"}
    verb = verbs.get(progress.standing, "Look again") if known else "Open"
    groups = [
        [line(entry.title, "bold $primary")] if roomy else [],
        [line(entry.summary)] if entry.summary else [],
        [line(" ".join(facts), "$muted")],
        [Block(button(f"Enter: {verb}", "screen.open"))],
    ]
    return spaced(*groups) if roomy else [block for group in groups for block in group]


def course_tree(entries: Sequence[Entry], chosen: Entry) -> Drawing:
    """Each lesson, under the last of the earlier ones that it assumes."""
    under: dict[str | None, list[Entry]] = {None: []}
    for entry in entries:
        parent = next((id for id in reversed(under) if id in entry.needs), None)
        under[parent].append(entry)
        under[entry.id] = []
    nodes: dict[str, Node] = {}
    for entry in reversed(entries):
        children = [nodes[each.id] for each in under[entry.id]]
        label = f"{_state(entry)[0]} {entry.title}"
        nodes[entry.id] = Node(f"[{label}]" if entry is chosen else label, "", children)
    roots = [nodes[each.id] for each in under[None]]
    root = roots[0] if len(roots) == 1 else Node("start", children=roots)
    return Drawing("What leads to what", root, Table("", [], []))


def takeaways(entries: Sequence[Entry]) -> list[Block]:
    kept = [
        Block(
            plain(f"{entry.title} · ", "$muted") + plain(entry.progress.takeaway),
            plain("• ", "$accent"),
        )
        for entry in entries
        if entry.progress.takeaway
    ]
    empty = line("Each lesson ends with one, in your own words. They gather here.", "$muted")
    return [line("Your takeaways", "bold"), *(kept or [empty])]


def troubles(faults: Sequence[Fault]) -> list[Block]:
    """The first fault of each broken file."""
    first = {fault.file: fault for fault in reversed(faults)}
    title = [line("These files have faults. Run courseware check to see them all.", "bold $error")]
    return [*title, *map(fault_line, reversed(first.values()))] if faults else []
