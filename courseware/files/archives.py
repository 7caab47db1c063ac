"""Read the members of a zip where they are, without unpacking it."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from courseware.files.documents import cannot_read
from courseware.files.faults import Fault, InputError

MAX_MEMBERS = 50_000
MAX_UNPACKED = 500 * 2**20
ENCRYPTED, UTF8_NAME = 0x1, 0x800  # Bits of a member's flags.
DAMAGE = (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)

# Gives the whole member, or enough of it to show that it is over the limit given.
Reader = Callable[[int], bytes]


def members(file: str, will_read: Callable[[str], object]) -> Iterator[tuple[str, Reader]]:
    """Each file's name in the zip, in order, and a reader that works until the last is passed."""
    try:
        archive = ZipFile(file)
    except OSError as error:
        raise InputError(cannot_read(file, error)) from None
    except DAMAGE:
        raise InputError(Fault(file, None, "This zip is damaged. Download it again.")) from None
    with archive:
        if len(archive.infolist()) > MAX_MEMBERS:
            message = f"This zip is over the limit of {MAX_MEMBERS:,} members. Split it."
            raise InputError(Fault(file, None, message))
        named = sorted(((_name(each), each) for each in archive.infolist()), key=lambda x: x[0])
        if sum(member.file_size for name, member in named if will_read(name)) > MAX_UNPACKED:
            message = f"This zip is over the limit of {MAX_UNPACKED >> 20} MB unpacked. Split it."
            raise InputError(Fault(file, None, message))
        for name, member in named:
            if not name.endswith("/"):
                yield name, partial(_read, archive, member, f"{file}/{name}")


def _name(member: ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):  # macOS and others write UTF-8 without saying so.
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def _read(archive: ZipFile, member: ZipInfo, file: str, limit: int) -> bytes:
    if member.flag_bits & ENCRYPTED:
        message = "This has a password. Zip it again without one."
    elif member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # The others ignore a limit.
        message = "This is compressed in an unusual way. Unpack the zip, and use its folder."
    else:
        with suppress(OSError, *DAMAGE), archive.open(member) as stream:
            return stream.read(limit + 1)
        message = "This part of the zip is damaged. Download it again."
    raise InputError(Fault(file, None, message))
