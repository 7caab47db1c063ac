"""Styles and scripts. Their address changes when they do, so a browser can keep them."""

from pathlib import Path

from starlette.responses import Response
from starlette.routing import Route

from courseware.files.fingerprints import fingerprint
from courseware.markup.pages import render
from courseware.web.figures import DARK_STYLE

TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
KEEP = {"Cache-Control": "max-age=31536000, immutable"}
FILES = {
    path.name: path.read_text(encoding="utf-8")
    for path in sorted(Path(__file__).with_name("static").iterdir())
    if path.suffix in TYPES
} | {"dark.css": DARK_STYLE, "rich.css": render("markup/rich.css")}
STATIC = f"/static/{fingerprint(FILES)[:8]}"
ROUTES = [
    Route(f"{STATIC}/{name}", Response(text, headers=KEEP, media_type=TYPES[Path(name).suffix]))
    for name, text in FILES.items()
]
