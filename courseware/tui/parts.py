"""Widgets that leave out work which Textual does by default, so that a new page paints sooner."""

from textual.geometry import Region, Size
from textual.reactive import Reactive
from textual.strip import Strip
from textual.widget import Widget


class Part(Widget):
    """Its size is a result of the layout, and no reason to lay the screen out a second time.

    A part that never scrolls also sets `inherit_css=False`: Widget's rules are slow to apply.
    """

    virtual_size = Reactive(Size(0, 0), repaint=False)


class Ground(Part):
    """A container with no border, painted as one blank line over and over."""

    def render_lines(self, crop: Region) -> list[Strip]:
        # Textual's own BLANK skips the filters, and with them NO_COLOR.
        _, background = self.background_colors
        blank = Strip.blank(crop.width, self.visual_style.rich_style)
        for each in self.get_line_filters():
            blank = blank.apply_filter(each, background)
        return [blank] * crop.height
