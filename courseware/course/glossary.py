"""A course's terms: glossary.md beside its lessons, with a `## heading` for each."""

import re
from pathlib import Path
from typing import NamedTuple

from courseware.files.documents import read_text

NO_GLOSSARY = "This course has no glossary."


class Term(NamedTuple):
    name: str
    meaning: str  # Markdown.


def glossary_in(folder: Path) -> list[Term]:
    """In the file's order. Whatever stands before the first term is for its author."""
    if not (path := folder / "glossary.md").is_file():
        return []
    _, *entries = re.split(r"(?m)^##[ \t]+", read_text(str(path)))
    parts = (entry.partition("\n") for entry in entries)
    return [Term(name.strip(), meaning.strip()) for name, _, meaning in parts]
