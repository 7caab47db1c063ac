"""A board as pictures with a button over each move. A button sends the answer that it leads to."""

from markupsafe import Markup

from courseware.figures import Drawing, Plane, Table
from courseware.figures.boards import Board, CutBoard, SplitBoard, node_in, restored
from courseware.figures.regions import (
    all_regions,
    counts,
    leaves,
    listed_plane,
    question,
    with_tree,
)
from courseware.figures.svg.plane import grid_of, plane_picture
from courseware.figures.svg.shapes import INK, Picture, moved, shape
from courseware.figures.svg.tree import node_frames, tree_picture
from courseware.markup.pages import render
from courseware.markup.xml import element
from courseware.web.figures import WIDTHS, draw_figure

MOVE = "move:"  # Begins the name of each button, and a task's id ends it.
GRIP = 0.5  # How wide a split's button is, as a share of the space between two points.
Frame = tuple[float, float, float, float]  # x, y, width and height.


def draw_board(id: str, board: Board, typed: str) -> Markup:
    plane = restored(board, typed)

    def button(frame: Frame, sort: str, place: str, label: str, after: Plane) -> Markup:
        x, y, width, height = frame
        sent = {"name": MOVE + id, "value": board.write(after), "data-place": f"{id} {place}"}
        press = element("button", "", class_=sort, title=label, aria_label=label, **sent)
        return shape("foreignObject", press, x=x, y=y, width=width, height=height)

    def splits(board: SplitBoard, width: int) -> list[str]:
        grid, regions, buttons = grid_of(plane, width), all_regions(plane), list[str]()
        grip = grid.pitch * GRIP
        for split, after in board.moves(plane).items():
            leaf, words = regions[split.node], question(plane, split)
            (left, bottom), (right, top) = grid.pixel(*leaf.low), grid.pixel(*leaf.high)
            x, y = grid.pixel(split.at, split.at)
            level = left, y - grip / 2, right - left, grip
            upright = x - grip / 2, top, grip, bottom - top
            frame, sort = (level, "level") if split.axis else (upright, "upright")
            buttons.append(button(frame, sort, words, f"Split {leaf.name} at {words}", after))
        return buttons

    def tree(board: CutBoard) -> Markup:
        drawing, buttons = board.drawing(plane), list[str]()
        whole = board.drawing(board.plane)
        frames = _frames(drawing)
        for (node, _, _), after in board.moves(plane).items():
            label = f"Restore {node}" if node in plane.cuts else f"Cut at {node}"
            buttons.append(button(frames[node], "node", node, label, after))
        # It keeps the whole tree's size and root, so that a cut moves little else.
        shift = _frames(whole)["A"][0] - frames["A"][0]
        picture = tree_picture(whole)._replace(
            shapes=[moved(tree_picture(drawing).shapes, shift, 0)]
        )
        return _svg(picture, "tree", drawing.title, [moved(buttons, shift, 0)])

    planes = [
        _svg(
            plane_picture(plane, width),
            name,
            plane.title,
            splits(board, width) if isinstance(board, SplitBoard) else [],
        )
        for name, width in WIDTHS.items()
    ]
    return render(
        "web/board.html",
        id=id,
        typed=typed,
        move=MOVE + id,
        tree=tree(board) if isinstance(board, CutBoard) else "",
        planes=planes,
        tables=[draw_figure(table) for table in _tables(plane)],
        classes=plane.classes,
        readings=board.readings(plane),
        leaves=[(leaf.name, *counts(leaf.points)) for leaf in leaves(plane)],
        undone=board.write(board.undo(plane)) if plane != board.plane else None,
    )


def _tables(plane: Plane) -> list[Table]:
    under_tree = with_tree(plane._replace(title="Leaves"), plane.splits, plane.cuts)
    return [under_tree.table, listed_plane(plane._replace(title="Points", note="")).table]


def _frames(drawing: Drawing) -> dict[str, Frame]:
    return {node_in(label): frame for label, frame in node_frames(drawing)}


def _svg(picture: Picture, name: str, label: str, buttons: list[str]) -> Markup:
    width, height = round(picture.width), round(picture.height)
    return element(
        "svg",
        element("g", *picture.shapes, aria_hidden="true"),
        *buttons,
        viewBox=f"0 0 {width} {height}",
        width=width,
        height=height,
        role="group",
        aria_label=label,
        class_=name,
        fill=INK,
        font_size=12,
    )
