"""Zip files whose bytes depend on their contents alone."""

import io
from collections.abc import Mapping
from stat import S_IFREG
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


def zipped(files: Mapping[str, str | bytes]) -> bytes:
    """A script, which begins with #!, is made executable."""
    out = io.BytesIO()
    with ZipFile(out, "w") as archive:
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            entry = ZipInfo(name)
            entry.create_system = 3  # Unix, or the mode is ignored.
            entry.external_attr = (S_IFREG | (0o755 if data.startswith(b"#!") else 0o644)) << 16
            archive.writestr(entry, data, ZIP_DEFLATED, compresslevel=3)
    return out.getvalue()
