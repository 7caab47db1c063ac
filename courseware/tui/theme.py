"""The light and dark palettes. Colour only ever repeats what a glyph or a word says."""

from functools import cache

from rich.style import Style
from textual.color import Color
from textual.theme import Theme

from courseware.figures.cells import Role
from courseware.figures.cells.canvas import SERIES
from courseware.figures.cells.plane import CLASSES, TINTED


def _theme(name: str, ground: str, inks: str, series: str) -> Theme:
    background, surface, line, muted, foreground = ground.split()
    primary, accent, success, warning, error = inks.split()
    return Theme(
        name=name,
        dark=name == "dark",
        background=background,
        surface=surface,
        panel=surface,
        foreground=foreground,
        primary=primary,
        accent=accent,
        success=success,
        warning=warning,
        error=error,
        variables={
            "line": line,
            "muted": muted,
            "scrollbar": line,
            "scrollbar-hover": muted,
            "scrollbar-background": background,
            **dict(zip(SERIES, series.split(), strict=True)),
        },
    )


THEMES = {
    "dark": _theme(
        "dark",
        ground="#14181f #272b31 #465166 #97a3b6 #e2e7ef",
        inks="#6cc4f5 #f5b95f #7bd88f #f5b95f #ff8f87",
        series="#6cc4f5 #f5a35f #7bd88f #d5a0f5 #f58fb0 #e3d96f",
    ),
    "light": _theme(
        "light",
        ground="#fcfbf7 #ebe9e1 #b4b6b8 #5c6570 #1f2630",
        inks="#0b62a4 #a34f00 #1a7236 #8f5a00 #b92d25",
        series="#0b6bb5 #c25a00 #1a7f3c #8042b8 #b8326b #7a6f00",
    ),
}


@cache
def inks(name: str) -> dict[Role, Style]:
    """How a theme draws each role in a figure."""
    theme = THEMES[name]
    colours = theme.variables
    ground = Color.parse(str(theme.background))
    tints = {role: ground.blend(Color.parse(colours[role]), 0.16).hex for role in CLASSES}
    return {
        "plain": Style(color=theme.foreground),
        "dim": Style(color=colours["muted"]),
        "strong": Style(color=theme.foreground, bold=True),
        "accent": Style(color=theme.success, bold=True),
        "band": Style(color=colours["line"]),
        "marker": Style(color=theme.accent, bold=True),
        **{role: Style(color=colours[role]) for role in SERIES},
        **{
            role: Style(color=colours[role.ink], bgcolor=tints[role.ground])
            for roles in TINTED
            for role in roles
        },
    }
