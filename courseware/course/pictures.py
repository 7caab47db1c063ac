"""Read a picture from a lesson's folder, and refuse one that is not safe to hand on."""

import re
from base64 import b64encode
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import NoReturn
from urllib.parse import unquote
from xml.parsers import expat

SIZE_LIMIT, PIXEL_LIMIT = 1_000_000, 25_000_000
SUFFIXES = (".png", ".jpg", ".jpeg", ".svg")
SVG = "http://www.w3.org/2000/svg"
INSIDE = r"""[\s'"]*+(#|data:(image/(png|jpeg)|font/))"""
FETCHING_STYLE = re.compile(rf"(?i)url\((?!{INSIDE})|@import|image-set|src\(|\\")


class PictureError(ValueError):
    """Says why a picture cannot be used, and the cure."""


def picture_path(folder: Path, address: str) -> Path:
    name = PurePosixPath(unquote(address))
    if re.match(r"(?i)[a-z][a-z0-9+.-]+:|//", address):
        raise PictureError("Nothing is fetched. Save it in the lesson's folder, and name the file.")
    if "\\" in address or not str(name).isprintable():
        raise PictureError("Write its name with / between folders, as in figures/tree.png.")
    path = folder / name
    if name.is_absolute() or ".." in name.parts:
        raise PictureError("Put it in the lesson's folder or below, and name it from there.")
    if path.suffix.lower() not in SUFFIXES:
        raise PictureError("A picture is a .png, .jpg or .svg file. Save it as one of those.")
    return path


def read_picture(folder: Path, address: str) -> str:
    """The file as a data: address. Raises PictureError."""
    path = picture_path(folder, address)
    try:
        if not (path := path.resolve()).is_relative_to(folder.resolve()):
            raise PictureError("A link leads out of the lesson's folder. Copy the file into it.")
        if not path.is_file():
            raise PictureError("There is no such file. Name it from the lesson's folder.")
        with path.open("rb") as file:
            content = file.read(SIZE_LIMIT + 1)
    except (OSError, RuntimeError):  # The second is for a circle of links.
        raise PictureError("It cannot be read. Check its name and its permissions.") from None
    if len(content) > SIZE_LIMIT:
        raise PictureError("A picture has at most 1 MB. Save it smaller.")
    kind = _svg_kind(content) if path.suffix.lower() == ".svg" else _raster_kind(content)
    return f"data:image/{kind};base64,{b64encode(content).decode()}"


def _raster_kind(content: bytes) -> str:
    from PIL import Image

    too_large = PictureError("A picture has at most 25 million pixels. Save it smaller.")
    try:
        image = Image.open(BytesIO(content), formats=["PNG", "JPEG"])
        if image.width * image.height <= PIXEL_LIMIT:
            image.load()
            return "png" if image.format == "PNG" else "jpeg"
    except Image.DecompressionBombError:
        pass
    except (OSError, SyntaxError, ValueError):
        raise PictureError("It is no whole PNG or JPEG file. Save it again as one.") from None
    raise too_large


def _svg_kind(content: bytes) -> str:
    """An <img> runs and fetches nothing, but a quiz's file may be opened by itself."""
    opened: list[str] = []
    styles: list[str] = []

    def refuse(what: str) -> NoReturn:
        raise PictureError(f"It holds {what}. Save it as a plain SVG, or as a PNG.")

    def start(tag: str, attributes: dict[str, str]) -> None:
        space, _, name = tag.rpartition(" ")
        if not opened and (space, name) != (SVG, "svg"):
            raise PictureError(f'It is no SVG. One begins <svg xmlns="{SVG}">.')
        opened.append(name)
        if name in ("script", "handler", "foreignObject") or space.endswith(("xhtml", "MathML")):
            refuse("a script or HTML")
        for key, value in attributes.items():
            key = key.rpartition(" ")[2].lower()
            if key.startswith("on") and space == SVG:
                refuse("a script")
            linked = key in ("href", "src", "base") and not re.match(INSIDE, value)
            if linked or (key == "attributename" and re.search("href|^on", value)):
                refuse("a link to something outside it")
        styles.extend(f" {x} " for key, x in attributes.items() if " " not in key and space == SVG)

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler, parser.EndElementHandler = start, lambda _: opened.pop()
    parser.CharacterDataHandler = lambda text: styles.append(text) if "style" in opened else None
    parser.EntityDeclHandler = lambda *_: refuse("an entity")
    parser.ProcessingInstructionHandler = lambda name, _: styles.append(
        "@import" if name == "xml-stylesheet" else ""
    )
    try:
        parser.Parse(content, True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        if isinstance(error, PictureError):
            raise
        raise PictureError(f"It is no whole SVG file ({error}). Save it again.") from None
    if FETCHING_STYLE.search("".join(styles)):
        refuse("a style that may fetch something")
    return "svg+xml"
