"""The file that a learner starts from. Its names may come from a server, which is not trusted."""

import keyword
import re
from pathlib import Path
from textwrap import wrap

from courseware.course.fields import ID
from courseware.course.forms import CodeForm, Stub
from courseware.files import Fault, InputError
from courseware.files.writing import printable

# Python reads an encoding from a comment in the first two lines, so they hold no lesson's words.
HEADING = '''"""Write each function in place of its `raise` line, and save to have it checked.

Put any trials of your own under `if __name__ == "__main__":`, so that a check skips them.
"""
'''
DEFAULT = re.compile(r"None|-?(0|[1-9][0-9]{0,8})")
UNSAFE = "This code task has a name that Python cannot take, so no file is written or run."


def file_for(form: CodeForm, folder: Path) -> Path:
    """The ending keeps it from being any file that was there for another purpose."""
    if not re.fullmatch(ID, form.lesson):
        raise InputError(Fault(str(folder), None, UNSAFE))
    return folder.absolute() / f"{form.lesson.replace('-', '_')}_solution.py"


def write_starter(form: CodeForm, folder: Path) -> bool:
    """True if it was written. A file that is there is never touched."""
    path = file_for(form, folder)
    if not all(map(_is_safe, form.starter)):
        raise InputError(Fault(str(path), None, UNSAFE))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if path.exists():
            return False
        with path.open("x", encoding="utf-8") as stream:
            stream.write("\n\n".join([HEADING, *map(_function, form.starter)]))
    except OSError as error:
        message = f"This cannot be written: {error.strerror}. Choose another folder with --dir."
        raise InputError(Fault(str(path), None, message)) from None
    return True


def _is_safe(stub: Stub) -> bool:
    parts = [each.partition("=") for each in stub.parameters]
    names = [stub.name, *(name for name, _, _ in parts)]
    return all(name.isidentifier() and not keyword.iskeyword(name) for name in names) and all(
        DEFAULT.fullmatch(default) for _, equals, default in parts if equals
    )


def _function(stub: Stub) -> str:
    lines = (line for text in stub.about.split("\n") for line in wrap(printable(text), 82))
    comments = "".join(f"    # {line}\n" for line in lines)
    return f"def {stub.signature}:\n{comments}    raise NotImplementedError\n"
