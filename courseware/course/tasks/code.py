"""What every code task does. The answer is a program's results, so marking runs nobody's code."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from hashlib import sha256
from math import inf
from typing import Any, ClassVar, NamedTuple, Self

from pydantic import model_validator

from courseware.arithmetic.typed import Unreadable
from courseware.course.calls import CHANGES, Call, result_data, shown, write_calls
from courseware.course.forms import CodeForm, Curve, Stub
from courseware.course.lesson import Lesson
from courseware.course.quantities.base import Slip
from courseware.course.runs import NO_RESULTS, Run, Stop
from courseware.course.scope import Definition, Scope
from courseware.course.tasks.base import Incomplete, Question, Raw, Task

OTHER_CALLS = "These results are for other calls than this variant's. Run your file again."
UNTOLD = 3  # The last calls never tell their right result, so none passes on copied results.
NO_RETURN = Slip("no-return", "Nothing came back. Does every way through it end in a return?")
PRINTS = Slip("prints-result", "Printing shows a value, and does not hand it back. Use return.")


class CodeTask(Task):
    is_practised: ClassVar[bool] = False  # It is written once, outside the lesson's screens.
    unused: ClassVar[set[str]] = {"follows", "follow_credit"}

    @model_validator(mode="after")
    def _all_used(self) -> Self:
        if unused := self.model_fields_set & self.unused:
            raise ValueError(f"A task of this kind takes no {min(unused)}. Remove that.")
        return self

    @property
    def stub(self) -> Stub:
        raise NotImplementedError

    def pose(self, scope: Scope) -> "CodeQuestion":
        raise NotImplementedError

    def definition(self) -> Definition:
        """Its calls are drawn, so they are part of the deal."""
        needs = super().definition().needs
        return Definition(self, needs, lambda s: self.pose(s.with_only({})).stamp, varies=True)


class Failure(NamedTuple):
    """The first call that went wrong. Calls are in order of size, so it is the smallest."""

    number: int
    fault: str  # What is wrong with its result. Empty if it gave none.


@lru_cache(16)
def run_of(answer: str) -> Run:
    return Run.read(answer)


class CodeQuestion(Question[str]):
    """An answer is held as it is written. A subclass gives the calls, and judges each result."""

    task: CodeTask
    wrong_answers = inf
    stand_in = "a program's results"
    room: ClassVar[int] = 300  # The most characters of a result to show.

    @cached_property
    def calls(self) -> Sequence[Call]:
        raise NotImplementedError

    @cached_property
    def right_results(self) -> Sequence[Any]:
        raise NotImplementedError

    def fault(self, number: int, results: Sequence[Any]) -> str | None:
        """What is wrong with this call's result, given that those before it are right."""
        raise NotImplementedError

    def slip(self, number: int, results: Sequence[Any]) -> Slip | None:
        """The bug behind these results, of which this one is the first that is wrong."""
        return None

    def slip_in_stop(self, call: Call, stop: Stop) -> Slip | None:
        return None

    @property
    def curve(self) -> Curve | None:
        return None

    @cached_property
    def stamp(self) -> str:
        """It changes when the calls do."""
        return stamp_of(write_calls(self.calls))

    @cached_property
    def form(self) -> CodeForm:
        lesson = self.scope.problem.lesson
        assert isinstance(lesson, Lesson)
        # Where tasks share a function, the later one has added to it.
        stubs = {x.stub.name: x.stub for x in lesson.tasks if isinstance(x, CodeTask)}
        calls = write_calls(self.calls)
        return CodeForm(
            lesson.id, self.task.stub, (*stubs.values(),), calls, self.stamp, self.curve
        )

    @cached_property
    def key(self) -> str:
        return Run(self.stamp, [*map(result_data, self.right_results)]).write()

    def read(self, raw: Raw) -> str:
        if not isinstance(raw, str):
            raise Unreadable(NO_RESULTS)
        run = run_of(answer := raw.strip())
        if run.stamp != self.stamp:
            raise Unreadable(OTHER_CALLS)
        if run.stop and run.stop.why == "unwritten":
            raise Incomplete(run.stop.text)
        if run.stop and run.stop.why == "unloadable":
            raise Unreadable(run.stop.text)
        given, wanted = len(run.results), len(self.calls)
        if given >= wanted if run.stop else given != wanted:
            raise Unreadable(NO_RESULTS)
        return answer

    @cached_property
    def _failure(self) -> Callable[[str], Failure | None]:
        @lru_cache(4)
        def failure(answer: str) -> Failure | None:
            run = run_of(answer)
            for number in range(len(run.results)):
                if fault := self.fault(number, run.results):
                    return Failure(number, fault)
            return Failure(len(run.results), "") if run.stop else None

        return failure

    def accepts(self, answer: str) -> bool:
        return not self._failure(answer)

    def odds(self, answer: str) -> int:
        return 10**6

    def echo(self, answer: str) -> str:
        if not (failure := self._failure(answer)):
            return f"Right on all {len(self.calls)} calls"
        call, results = shown(self.calls[failure.number], 60), run_of(answer).results
        result = shown(results[failure.number], 40) if failure.fault else "no result"
        return f"{call} gave {result}"

    def solution(self) -> list[str]:
        return self.working() or [self.example]

    @property
    def example(self) -> str:
        return f"{shown(self.calls[0])} may return {shown(self.right_results[0])}."

    def diagnose(self, answer: str, raw: Raw) -> Slip | None:
        run, failure = run_of(answer), self._failure(answer)
        assert failure
        number = failure.number
        # What is said of these already names the cause.
        plain = "changes-argument" if any(CHANGES in remark for remark in run.remarks) else None
        if failure.fault and run.results[number] is None:
            slip: Slip | None = PRINTS if str(number) in run.printed else NO_RETURN
        elif failure.fault:
            slip = self.slip(number, run.results)
        else:
            assert run.stop
            slip = None if plain else self.slip_in_stop(self.calls[number], run.stop)
            plain = plain if plain and run.stop.why == "crash" else run.stop.why
        if slip:
            return Slip(slip.id, self._report(answer, slip.feedback))
        return Slip(plain, self.feedback(answer)) if plain else None

    def feedback(self, answer: str) -> str:
        return self._report(answer, "")

    def _report(self, answer: str, cause: str) -> str:
        """A line each: the call, what came of it, the likely cause, and what else was seen."""
        run, failure = run_of(answer), self._failure(answer)
        assert failure
        number, fault = failure
        if fault:
            result = shown(run.results[number], self.room)
            outcome = f"returned {result}" + ("\n" if result.endswith("…") else ". ") + fault
        else:
            assert run.stop
            outcome = run.stop.text
        lines = [shown(self.calls[number], 1000), outcome, cause, run.printed.get(str(number))]
        return "\n".join(filter(None, [*lines, *run.remarks]))

    def should_be(self, number: int, otherwise: str = "That is not the right result.") -> str:
        if number >= max(len(self.calls) - UNTOLD, 1):
            return otherwise
        return f"It should be {shown(self.right_results[number])}."


def stamp_of(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()[:12]


def is_number(value: object) -> bool:
    return type(value) in (int, float)


def is_near(value: Any, right: Any, tolerance: float = 1e-6) -> bool:
    """Whether two numbers agree, or two nests of them, be they lists or tuples."""
    if isinstance(right, list | tuple):
        pairs = zip(value, right, strict=True) if isinstance(value, list | tuple) else None
        return bool(
            pairs and len(value) == len(right) and all(is_near(*x, tolerance) for x in pairs)
        )
    return is_number(value) and is_number(right) and abs(value - right) <= tolerance
