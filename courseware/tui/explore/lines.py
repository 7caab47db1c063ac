"""The playground's text: its tabs, knobs, scores, status and help."""

import re
from collections.abc import Sequence
from fractions import Fraction

from textual.content import Content

from courseware.arithmetic.display import counted
from courseware.explore.model import Pruning, Settings, Subtree
from courseware.explore.views import error_text, errors_of, price_text
from courseware.figures.letters import clip
from courseware.files.writing import printable
from courseware.tui.dialog import key_table
from courseware.tui.text import EMPTY, Block, button, clickable, line, plain, progress_bar, spaced

TABS = ("Prune", "Compare")
HEADS = {"least error": "least CV"}
KEYS = [
    ("← →", "Move the price α. Or click and drag on the staircase."),
    ("[ ]", "Go to the next larger or smaller tree on the path."),
    (
        "b o",
        "Go to the tree of least cross-validated (CV) error, or to the smallest within one "
        "standard error of that (1-SE).",
    ),
    ("- +", "Lower or raise the depth limit."),
    ("< >", "Lower or raise the fewest rows that a node needs to be split."),
    ("r", "Draw the held-out rows and the folds again, with the next seed."),
    ("1 2", "Prune the tree, or compare it with a forest and boosting."),
    ("c", "On a small screen, swap a picture for the error curves."),
    ("g", "Show or hide the regions. On a small screen they take the tree's place."),
    ("l", "Swap the staircase for the lines R + α × leaves."),
    ("w", "Show the whole tree, to scroll with ↑ ↓, or fold it to fit."),
    ("Tab", "Choose a picture. Then t shows its table, and s saves it as SVG and CSV."),
    ("d", "Swap light and dark."),
]
LEAVES = (
    "A leaf shows what it predicts, and how many of its training rows are wrong. ✂ marks a cut."
)


def heading(name: str, tab: int | None, width: int) -> Block:
    """With no tab, there are none to choose from."""
    tabs = [
        button(f"{index + 1} {title}", f"screen.tab({index})")
        if index == tab
        else clickable(plain(f" {index + 1} {title} ", "$muted"), f"screen.tab({index})")
        for index, title in enumerate(TABS if tab is not None else ())
    ]
    title = plain("explore  ", "bold $primary") + plain(clip(printable(name), width - 36), "bold")
    return Block(title, tail=EMPTY.join(tabs))


def _knob(label: str, value: str, action: str, keys: str) -> Content:
    """Its buttons show the keys that turn it."""
    less, more = (
        clickable(plain(f" {key} ", "bold $primary on $surface"), f"screen.{action}({way})")
        for key, way in zip(keys, (-1, 1), strict=True)
    )
    return plain(f"{label} ", "$muted") + less + plain(f" {value} ", "bold $accent") + more


def knobs(alpha: Fraction, pruning: Pruning | None, settings: Settings | None) -> Block:
    root = pruning.steps[-1] if pruning else None
    cp = float(alpha) * root.cp / root.alpha if root and root.alpha else 0
    price = _knob("α", price_text(float(alpha)).center(7), "price", "←→")
    price += plain("  cp ", "$muted") + plain(price_text(cp), "$accent")
    if settings is None:
        return Block(price)
    depth = "any" if settings.depth is None else str(settings.depth)
    rest = (
        _knob("depth", depth, "depth", "-+"),
        _knob("node size", str(settings.min_size), "size", "<>"),
    )
    return Block(price, tail=plain("  ").join(rest))


def scores(pruning: Pruning, step: int, width: int, *, full: bool) -> list[Block]:
    """The tree on show beside those that cross-validation picks, which a click goes to."""
    others = pruning.choices or {"largest": 0, "root": len(pruning.steps) - 1}
    columns = [("now", step), *((HEADS.get(name, name), at) for name, at in others.items())]
    cells = [{"": name, **_cells(pruning, pruning.steps[at], full)} for name, at in columns]
    labels = max(map(len, cells[0]))
    sizes = [max(map(len, column.values())) + 1 for column in cells]
    spare = min(max(width - labels - sum(sizes), 0) // len(sizes), 5)
    lines = []
    for label in cells[0]:
        text = plain(label.ljust(labels), "$muted")
        for column, size, (name, at) in zip(cells, sizes, columns, strict=True):
            style = "bold $accent" if name == "now" else "bold $success" if at == step else ""
            cell = plain(column[label].rjust(size + spare), style)
            text += clickable(cell, f"screen.go({at})")
        lines.append(Block(text.truncate(max(width, 1), ellipsis=True)))
    return lines


def _cells(pruning: Pruning, tree: Subtree, full: bool) -> dict[str, str]:
    cells = {"from α": price_text(tree.alpha), "from cp": price_text(tree.cp)} if full else {}
    cells["leaves"] = f"{tree.leaves:,}"
    for label, error in errors_of(tree).items():
        if full or label != "± SE":
            text = error_text(pruning, error)
            cells[label] = text if len(text) <= 6 else re.sub(r"e\+?(-?)0?", r"e\1", f"{error:.2e}")
    return cells


def legend(pruning: Pruning) -> list[Block]:
    if not pruning.chosen:
        return [line(pruning.about, "$muted")]
    best = pruning.steps[pruning.chosen[0]]
    folds = f"{pruning.fit.settings.folds}-fold" if pruning.fit else "rpart's own"
    limit = error_text(pruning, (best.cv_error or 0) + (best.cv_standard_error or 0))
    text = (
        f"CV is {folds} cross-validation. 1-SE is the smallest tree within one "
        f"standard error of the least CV error, so at most {limit}."
    )
    return [line(text, "$muted")]


def working(doing: str, share: float) -> Block:
    return Block(progress_bar(share, 24) + f" {share:4.0%}", plain(f"{doing} "))


def status(pruning: Pruning) -> Block:
    parts = [f"grown on {pruning.training_rows:,} rows"] if pruning.training_rows else []
    if fit := pruning.fit:
        parts += [f"{len(fit.held_out):,} held out", f"seed {fit.settings.seed}"]
        if fit.data.left_out:
            parts.append(f"{fit.data.left_out:,} incomplete left out")
    count = len(pruning.notes)
    notes = plain(f"? {counted(count, 'note')}" if count else "", "$accent")
    return Block(plain(" · ".join(parts), "$muted"), tail=clickable(notes, "screen.help"))


def help_text(about: Sequence[str]) -> list[Block]:
    return spaced([line(text, lead="• ") for text in about], key_table(KEYS), [line(LEAVES)])
