"""Choose the nodes of a tree to show, and place them. Nothing here recurses."""

from collections.abc import Callable
from dataclasses import dataclass, field

from courseware.figures import Node
from courseware.figures.letters import one_line

CUT = "✂"


@dataclass(slots=True, eq=False)
class Box:
    """A node on show."""

    label: str
    detail: str
    edge: str
    cut: bool
    depth: int
    folded: str = ""  # Stands for the branches that are left out.
    children: list["Box"] = field(default_factory=list)
    x: int = 0  # The centre.


def count_leaves(root: Node) -> int:
    nodes, forks = [root], 0
    for node in nodes:
        if node.children:
            nodes += node.children
            forks += 1
    return len(nodes) - forks


def unfold(root: Node, most: int | None = None) -> list[Box]:
    """Up to `most` nodes, level by level from the root."""
    shown = [(root, _box(root, 0))]
    for node, box in shown:
        if most is None or len(shown) + len(node.children) <= most:
            box.children = [_box(child, box.depth + 1) for child in node.children]
            shown += zip(node.children, box.children, strict=True)
        elif node.children:
            box.folded = f"… {leaves_text(count_leaves(node))}"
    return [box for _, box in shown]


def leaves_text(count: int) -> str:
    return "1 leaf" if count == 1 else f"{count:,} leaves"


def _box(node: Node, depth: int) -> Box:
    label = one_line(f"{CUT} {node.label}" if node.cut else node.label)
    return Box(label, one_line(node.detail), one_line(node.edge), node.cut, depth)


def arrange(boxes: list[Box], measure: Callable[[Box], int], gap: int) -> int:
    """Set each box's x, with subtrees as close as their outlines allow. Return the width."""
    outlines: dict[Box, list[tuple[int, int]]] = {}  # Left and right at each level, from x.
    for box in reversed(boxes):
        below: list[tuple[int, int]] = []
        for child in box.children:
            outline = outlines.pop(child)
            pairs = list(zip(below, outline, strict=False))
            child.x = max((ours[1] - theirs[0] + gap for ours, theirs in pairs), default=0)
            if len(box.children) == 2:
                child.x += child.x % 2  # So that the parent is exactly between them.
            both = [(ours[0], theirs[1] + child.x) for ours, theirs in pairs]
            deeper = [(left + child.x, right + child.x) for left, right in outline[len(both) :]]
            below = both + (deeper or below[len(both) :])
        middle = _middle(box.children)
        for child in box.children:
            child.x -= middle
        size = measure(box)
        own = (-(size // 2), size - size // 2)
        outlines[box] = [own, *((left - middle, right - middle) for left, right in below)]
    lefts, rights = zip(*outlines[boxes[0]], strict=True)
    boxes[0].x = -min(lefts)
    for box in boxes:
        for child in box.children:
            child.x += box.x
    return int(max(rights) - min(lefts))


def _middle(children: list[Box]) -> int:
    half = len(children) // 2
    return (children[half].x + children[-half - 1].x) // 2 if children else 0
