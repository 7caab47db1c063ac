"""The process in which a learner's file runs. It reports what happens, in lines of JSON.

Its limits guard against mistakes. They are no sandbox: the file is the learner's own.
"""

import builtins
import faulthandler
import io
import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import inf
from time import monotonic
from types import FrameType, FunctionType, ModuleType
from typing import Any, NoReturn

from courseware.course.calls import (
    CHANGES,
    Call,
    Seeded,
    TooLarge,
    as_json,
    read_calls,
    result_data,
)
from courseware.workshop.source import Source

MEMORY, OUTPUT = 1 << 30, 5_000_000  # Bytes, and the characters that one task may print.
RESERVE = 1 << 24  # Bytes that are given back when memory runs out, to report that with.
RENEWAL = 0.1  # Seconds. Setting the time limit starts a thread, which is too slow for each call.
KEPT_OUTPUT = 160  # Characters, of what one call prints.
GUARD = 'Put trials of your own under `if __name__ == "__main__":`.'


class Halt(BaseException):
    """It passes through the learner's `except Exception`. It holds why, and what to say."""


class Output(io.TextIOWrapper):
    """Keeps the start of what is printed, and the line that printed it."""

    def __init__(self, source: Source) -> None:
        super().__init__(io.FileIO(os.devnull, "w"), "utf-8")
        self.source, self.total, self.text, self.line = source, 0, "", 0
        self.report: Callable[..., None] | None = None  # Told at once, as the call may never end.

    def write(self, text: str) -> int:
        if not self.text:
            self.line = next(self.source.lines_in(sys._getframe()), 0)
        if len(self.text) <= KEPT_OUTPUT:
            self.text += text[: KEPT_OUTPUT + 1]
            if self.report:
                self.report(printed=self.sentence)
        self.total += len(text)
        if self.total > OUTPUT:
            raise Halt(
                "too-much-output", f"printed over {OUTPUT:,} characters, and was stopped", ""
            )
        return len(text)

    @property
    def sentence(self) -> str:
        words = " ⏎ ".join(self.text[:KEPT_OUTPUT].strip().splitlines())
        more = " …" if len(self.text) > KEPT_OUTPUT else ""
        return words and f"Line {self.line} printed: {words}{more}"


def _no_input(*_: object) -> NoReturn:
    raise Halt("asks-for-input", "asked for input", "Nobody types during a check.")


class Input(io.TextIOBase):
    read = readline = _no_input


class Program:
    def __init__(self, source: Source, channel: int) -> None:
        self.source, self.channel, self.output = source, channel, Output(source)
        self.reserve = bytes(RESERVE)
        self.module = sys.modules[source.module] = ModuleType(source.module)
        vars(self.module).update(__file__=source.path, __broken__=source.broken)
        sys.stdout = sys.stderr = self.output
        sys.stdin, builtins.input, sys.breakpointhook = Input(), _no_input, _no_input

    def report(self, **fields: object) -> None:
        os.write(self.channel, f"{as_json(fields)}\n".encode())

    def allow(self, seconds: float) -> None:
        """This needs no help from the interpreter, so it ends even one endless sum."""
        faulthandler.dump_traceback_later(seconds, exit=True, file=self.channel)

    def load(self, functions: list[str]) -> bool:
        try:
            exec(self.source.compiled(functions), vars(self.module))
        except SyntaxError as error:
            self.report(stop=["unloadable", self.source.syntax_fault(error)])
        except BaseException as error:  # noqa: BLE001 - whatever the learner's code raises.
            text = self._stop_for(error)[1]
            advice = "" if isinstance(error, ImportError) else f" {GUARD}"
            self.report(stop=["unloadable", f"Before any call, your file {text}{advice}"])
        else:
            self.report(loaded=self.output.sentence)
            return True
        return False

    def run(self, calls: list[Call], seconds: float, in_all: float) -> None:
        """Make the calls in turn, until one gives no result."""
        began, renewed = monotonic(), -inf
        self.output.total, defaults, remarked = 0, self._defaults(), False
        for call in calls:
            if (now := monotonic()) > began + in_all:
                text = f"was not tried: the calls before it took over {in_all:g} seconds."
                self.report(stop=["too-slow", text])
                break
            if now > renewed + RENEWAL:
                self.allow(seconds + RENEWAL)
                renewed = now
            self.output.text, self.output.report = "", self.report
            arguments, stop = [], None
            try:
                arguments = self._arguments(call)
                self.report(result=result_data(self._call(call, arguments)))
            except BaseException as error:  # noqa: BLE001 - whatever the learner's code raises.
                self.report(stop=(stop := self._stop_for(error, call.function)))
            if not remarked and (not stop or stop[0] == "crash") and _changed(call, arguments):
                self.report(remark=self._change_in(call))
                remarked = True
            if stop:
                break
        for function, after in self._defaults().items():
            if after != defaults.get(function, after):
                where = self.source.quote(function.__code__.co_firstlineno)
                self.report(remark=f"A default value keeps what earlier calls put in it, {where}.")

    def _function(self, name: str) -> Any:
        if error := self.source.broken.get(name):
            raise Halt("unloadable", self.source.syntax_fault(error))
        if not callable(function := vars(self.module).get(name)):
            raise Halt("unwritten", f"Your file has no function {name}. Add one with that name.")
        # So that a server cannot call a library's function that the file happens to import.
        home = getattr(sys.modules.get(getattr(function, "__module__", "")), "__file__", None)
        if os.path.dirname(home or "") != self.source.folder and type(function) is not partial:
            raise Halt("unwritten", f"Your file's {name} is a library's. Write your own.")
        return function

    def _arguments(self, call: Call) -> list[Any]:
        arguments: list[Any] = []
        for each in call.arguments:
            value = self._value(each)
            arguments += value if type(each) is Call and each.spread else [value]
        return arguments

    def _value(self, argument: Any) -> Any:
        if type(argument) is Call:
            return self._call(argument, self._arguments(argument))
        if type(argument) is Seeded:
            from random import Random

            return Random(argument.seed)
        if type(argument) is list:
            return [self._value(x) if type(x) is list else x for x in argument]
        return argument

    def _call(self, call: Call, arguments: list[Any]) -> Any:
        return self._function(call.function)(*arguments, **dict(call.keywords))

    def _stop_for(self, error: BaseException, function: str = "") -> list[str]:
        """Why a call gave no result, and what to say after the call."""
        if isinstance(error, MemoryError):
            self.reserve = b""
        frames = self.source.frames_of(error)
        code = getattr(vars(self.module).get(function), "__code__", None)
        line = frames[-1][1] if frames else code and code.co_firstlineno
        where = self.source.quote(line) if line else ""
        match error:
            case Halt(args=[why, text]):
                return [why, text]
            case Halt(args=[why, what, cure]):
                pass
            case NotImplementedError() if frames:
                return [
                    "unwritten",
                    f"{frames[-1][0]} is not written yet: see line {frames[-1][1]}.",
                ]
            case SyntaxError() if error in self.source.broken.values():
                return ["unloadable", self.source.syntax_fault(error)]
            case RecursionError() if frames:
                name, line = max(frames, key=frames.count)
                why, what = "endless-recursion", f"never came back: {name} kept calling itself"
                where, cure = self.source.quote(line), "Does each call get a smaller problem?"
            case MemoryError():
                why, what = "too-much-memory", f"needed over {MEMORY >> 30} GB of memory"
                cure = "Does something grow without end?"
            case SystemExit():
                why, what, cure = "exits", "ended the program", "To leave a function, use return."
            case TooLarge():
                why, what = "result-too-large", "returned something far too large or too deep"
                cure = ""
            case _:
                why, what, cure = "crash", f"raised {type(error).__name__}", ""
                with suppress(Exception):
                    what += f" ({str(error)[:200]})" if str(error) else ""
        return [why, f"{what}{', ' if where else ''}{where}. {cure}".strip()]

    def _change_in(self, call: Call) -> str:
        """Make the call again, watching for the line that changes an argument."""
        arguments, lines = self._arguments(call), [0]

        def watch(frame: FrameType, event: str, _: object) -> Any:
            if _changed(call, arguments):
                sys.settrace(None)
            elif frame.f_code.co_filename == self.source.name:
                is_leaving = event == "return" and frame.f_back
                lines.append(next(self.source.lines_in(frame.f_back if is_leaving else frame), 0))
            return watch

        self.output.report = None
        sys.settrace(watch)
        with suppress(Exception, Halt):
            self._call(call, arguments)
        sys.settrace(None)
        where = f", {self.source.quote(lines[-1])}" if lines[-1] else ""
        return f"{call.function} {CHANGES}{where}. The caller may need it: change a copy."

    def _defaults(self) -> dict[FunctionType, object]:
        """Each function's default values that can change, as they are now."""
        found: dict[FunctionType, object] = {}
        for each in [*vars(self.module).values()]:
            if type(each) is FunctionType and each.__module__ == self.source.module:
                held = (x for x in each.__defaults__ or () if type(x) in (list, set, dict))
                found[each] = [len(x) for x in held]
        return found


def _changed(call: Call, arguments: list[Any]) -> bool:
    try:
        return any(
            type(x) is list and x != y for x, y in zip(call.arguments, arguments, strict=False)
        )
    except ValueError:  # An array has been put in it.
        return True


def main() -> NoReturn:
    order = json.load(sys.stdin)
    # The reports get a channel of their own, which nothing that the file prints can reach.
    channel, nowhere = os.dup(1), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # The limit is lower already.
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    faulthandler.enable(channel, all_threads=False)

    source = Source(order["file"])
    sys.path.append(source.folder)
    sys.dont_write_bytecode = True
    program = Program(source, channel)
    program.allow(order["load_seconds"])
    if program.load(order["functions"]):
        for calls in order["tasks"]:
            program.run(read_calls(calls), order["seconds"], order["task_seconds"])
            program.report(done=True)
            if not program.reserve:  # What took the memory may hold it still.
                break
    os._exit(0)  # The file may have left a thread running.
