"""Short stamps that tell whether something has changed."""

from functools import cache
from hashlib import sha256
from pathlib import Path


def fingerprint(value: object) -> str:
    """The same on every machine for plain data. Saved records hold these."""
    return sha256(ascii(value).encode()).hexdigest()[:16]


@cache
def program_fingerprint() -> str:
    """Stands for this version of courseware, between releases too."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
