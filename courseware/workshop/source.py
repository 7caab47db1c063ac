"""A learner's file as text: compiling as much of it as can be, and quoting its lines."""

import os
import re
from collections.abc import Collection, Iterator
from types import CodeType, FrameType

QUOTED = 100  # The most characters of a line to quote.
# A function at the left margin, with every line after it that is indented, blank or a comment.
FUNCTION = re.compile(r"^def +(\w+).*(?:\n(?:[ \t#)\]].*)?$)*", re.MULTILINE)


class Source:
    def __init__(self, path: str) -> None:
        self.path = path
        self.folder, self.name = os.path.split(path)
        self.module = self.name.removesuffix(".py")
        with open(path, "rb") as stream:
            self.data = stream.read()
        self.text = re.sub(r"\r\n?", "\n", self.data.decode("utf-8-sig", "replace"))
        self.broken: dict[str, SyntaxError] = {}  # By function.

    def compiled(self, functions: Collection[str]) -> CodeType:
        """A syntax error in one of these functions spoils only that one. Others are raised."""
        try:
            return compile(self.data.replace(b"\0", b"\1"), self.name, "exec", dont_inherit=True)
        except SyntaxError as error:
            mended = FUNCTION.sub(lambda found: self._mended(found, functions), self.text)
            if not self.broken:
                raise
            try:
                return compile(mended, self.name, "exec", dont_inherit=True)
            except SyntaxError:
                raise error from None

    def _mended(self, found: re.Match[str], functions: Collection[str]) -> str:
        text, name = found[0], found[1]
        above = "\n" * self.text.count("\n", 0, found.start())
        try:
            compile(above + text.rstrip(), self.name, "exec", dont_inherit=True)
        except SyntaxError as error:
            if name in functions:
                self.broken[name] = error
                stand_in = f"def {name}(*_, **__): raise __broken__[{name!r}]"
                return stand_in + "\n" * text.count("\n")
        return text

    def syntax_fault(self, error: SyntaxError) -> str:
        where = f", {self.quote(error.lineno)}" if error.lineno else ""
        if error.filename != self.name:
            where = f", at line {error.lineno} of {os.path.basename(error.filename or '')}"
        return f"Python cannot read your file: {type(error).__name__} ({error.msg}){where}."

    def quote(self, number: int) -> str:
        """As "at line 3: `x = 1`"."""
        text = "".join(self.text.split("\n")[number - 1 : number]).strip()
        text = text if len(text) <= QUOTED else text[: QUOTED - 1] + "…"
        return f"at line {number}: `{text}`" if text else f"at line {number}"

    def lines_in(self, frame: FrameType | None) -> Iterator[int]:
        """The lines of this file that led to a frame, innermost first."""
        while frame:
            if frame.f_code.co_filename == self.name:
                yield frame.f_lineno
            frame = frame.f_back

    def frames_of(self, error: BaseException) -> list[tuple[str, int]]:
        """The functions and lines of this file that led to an error, innermost last."""
        frames, step = [], error.__traceback__
        while step:
            if (code := step.tb_frame.f_code).co_filename == self.name:
                frames.append((code.co_name, step.tb_lineno or code.co_firstlineno))
            step = step.tb_next
        return frames
