"""A tree in terminal cells: top-down where that fits, and otherwise as an outline."""

from itertools import groupby

from courseware.figures import Drawing
from courseware.figures.cells.canvas import (
    Canvas,
    Line,
    Role,
    Span,
    clip_line,
    line_text,
    line_width,
)
from courseware.figures.layout import Box, arrange, count_leaves, unfold
from courseware.figures.letters import clip, width_of, wrap

SMALL = 16  # A tree of up to this many leaves may be a pencil problem, so it is never folded.


def draw_tree(drawing: Drawing, width: int, height: int, whole: bool) -> list[Line]:
    leaves = count_leaves(drawing.root)
    whole = whole or leaves <= SMALL
    if leaves * 3 <= width or leaves <= SMALL:
        lines = top_down(unfold(drawing.root), width)
        if lines and (whole or len(lines) <= height):
            return lines
    if whole:
        return outline(unfold(drawing.root)[0], width, wrapped=True)
    boxes = unfold(drawing.root, max(height, 3))
    lines = top_down(boxes, width)
    return lines if 0 < len(lines) <= height else outline(boxes[0], width, wrapped=False)


def _role(box: Box) -> Role:
    if box.cut:
        return "marker"
    return "strong" if box.children or box.folded else "series-0"


def _measure(box: Box) -> int:
    return max(1, *map(width_of, (box.label, box.detail, box.edge, box.folded)))


def top_down(boxes: list[Box], width: int) -> list[Line]:
    """Empty if the tree is too wide."""
    for gap in (9, 5, 2):
        if (needed := arrange(boxes, _measure, gap)) <= width:
            break
    else:
        return []
    canvas = Canvas(needed, 5 * (boxes[-1].depth + 1))

    def centre(row: int, texts: list[tuple[Box, str, Role]]) -> int:
        for box, text, role in texts:
            canvas.write(box.x - width_of(text) // 2, row, text, role)
        return row + any(text for _, text, _ in texts)

    row = 0
    for _, group in groupby(boxes, key=lambda box: box.depth):
        level = list(group)
        forks = [box for box in level if box.children]
        centre(row, [(box, box.label, _role(box)) for box in level])
        below = centre(row + 1, [(box, box.detail, "dim") for box in level])
        for box in forks:
            if not box.detail and below > row + 1:
                canvas.put(box.x, row + 1, "│", "dim")
        row = max(below + bool(forks), centre(below, [(box, box.folded, "dim") for box in level]))
        inline = all(map(_edges_fit, forks))
        for box in forks:
            _branch(canvas, below, box, inline)
        if not inline:
            row = centre(row, [(c, c.edge, "plain") for box in forks for c in box.children])
    return canvas.lines()[:row]


def _edges_fit(box: Box) -> bool:
    """Whether the edge labels can be written on the branch, which saves a row."""
    return all(
        not child.edge
        or (len(box.children) == 2 and width_of(child.edge) < abs(child.x - box.x) - 1)
        for child in box.children
    )


def _branch(canvas: Canvas, row: int, box: Box, inline: bool) -> None:
    first, last = box.children[0].x, box.children[-1].x
    canvas.rule(first, row, last - first, "─", "dim")
    canvas.put(box.x, row, "┴", "dim")
    longest = max(width_of(child.edge) for child in box.children)
    for child in box.children:
        canvas.put(child.x, row, "┼" if child.x == box.x else "┬", "dim")
        if inline and child.edge:
            start, room = min(child.x, box.x) + 1, abs(child.x - box.x) - 1
            text = f" {child.edge} " if longest + 2 <= room else child.edge
            canvas.write(start + (room - width_of(text)) // 2, row, text, "plain")
    canvas.put(first, row, "╭", "dim")
    canvas.put(last, row, "╮" if last > first else "│", "dim")


def outline(root: Box, width: int, *, wrapped: bool) -> list[Line]:
    lines: list[Line] = []
    stack = [(root, "", "")]
    deepest = max(width // 6, 1) * 3
    while stack:
        box, lead, indent = stack.pop()
        if len(indent) > deepest:  # Past half the width, the depth is written and not indented.
            indent = indent[:deepest]
            lead = f"{indent[:-3]}⋮{box.depth} {lead[-3:]}"
        line = [Span(lead, "dim"), Span(f"{box.edge}: " if box.edge else "")]
        line = [span for span in (*line, Span(box.label, _role(box))) if span.text]
        ending = [Span(f" {box.folded}", "dim")] if box.folded else []
        room = width - line_width(line + ending) - 2
        if box.detail and (width_of(box.detail) <= room or (room > 5 and not wrapped)):
            line.append(Span(f"  {clip(box.detail, room)}", "dim"))
        if wrapped and room < -2:  # Nothing may be lost from a tree that is shown whole.
            words = line_text(line[bool(lead) :])
            for index, part in enumerate(wrap(words, width - len(lead))):
                lines.append([Span(indent if index else lead, "dim"), Span(part, _role(box))])
        else:
            lines.append(clip_line(line, width - line_width(ending)) + ending)
        if wrapped and box.detail and width_of(box.detail) > room:
            stem = indent + ("│ " if box.children else "  ")
            lines += [[Span(stem + part, "dim")] for part in wrap(box.detail, width - len(stem))]
        for child in reversed(box.children):
            branch, under = ("╰─ ", "   ") if child is box.children[-1] else ("├─ ", "│  ")
            stack.append((child, indent + branch, indent + under))
    return lines
