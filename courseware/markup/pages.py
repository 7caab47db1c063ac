"""HTML from Jinja templates. Jinja is slow to import, so import this only to write a page.

The template `reports/report.html` is the file `courseware/reports/templates/report.html`.
A whole page extends `markup/page.html`.
"""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, PrefixLoader, StrictUndefined
from markupsafe import Markup

from courseware.files.writing import printable
from courseware.markup.html import inline

FOLDERS = Path(__file__).parents[1].glob("*/templates")


def _visible(value: object) -> str:
    """What `{{ value }}` shows, before it is escaped."""
    return value if isinstance(value, Markup) else printable(str(value))


environment = Environment(
    loader=PrefixLoader({folder.parent.name: FileSystemLoader(folder) for folder in FOLDERS}),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_visible,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
# For an author's text, whose line breaks would otherwise be spelled out.
environment.filters["one_line"] = lambda text: " ".join(text.split())
environment.filters["rich"] = inline  # The same, where maths and pictures can be drawn.


def render(template: str, /, **values: object) -> Markup:
    """A page, or a part of one."""
    return Markup(environment.get_template(template).render(values))
