"""A PNG or JPEG in half-block cells, each of which shows two pixels."""

from base64 import b64decode
from functools import lru_cache
from io import BytesIO

from PIL import Image, ImageOps
from textual.color import Color
from textual.content import Content, Span
from textual.style import Style

COLUMNS, ROWS = 72, 14  # At most, so that a picture and its question fit on a small screen.


@lru_cache(32)
def cells(address: str, width: int) -> list[Content]:
    """The lines of the picture at this data: address, or none if it cannot be drawn."""
    try:
        file = BytesIO(b64decode(address.partition(",")[2]))
        image = ImageOps.exif_transpose(Image.open(file, formats=["PNG", "JPEG"])).convert("RGBA")
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return []
    image.thumbnail((min(width, COLUMNS), 2 * ROWS))
    paper = Image.new("RGB", (image.width, image.height + image.height % 2), "white")
    paper.paste(image, mask=image)
    pixels = paper.tobytes()

    def colour(x: int, y: int) -> Color:
        start = 3 * (y * paper.width + x)
        return Color(pixels[start], pixels[start + 1], pixels[start + 2])

    def line(y: int) -> Content:
        inks = (Style(colour(x, y + 1), colour(x, y)) for x in range(paper.width))
        return Content("▀" * paper.width, [Span(x, x + 1, ink) for x, ink in enumerate(inks)])

    return [line(y) for y in range(0, paper.height, 2)]
