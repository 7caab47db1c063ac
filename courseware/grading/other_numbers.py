"""Tell work that is wrong from work that answers other numbers, where no deal says which.

The evidence is counted as odds: how many guesses it would take to pass as many tasks.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import suppress
from itertools import islice
from math import prod

from courseware.arithmetic.typed import Unreadable
from courseware.course.problem import Problem
from courseware.course.tasks.base import Incomplete, Raw
from courseware.course.variants import Poser
from courseware.files import InputError
from courseware.grading.marking import Mark

# Other numbers are believed if this share of the answers is right on them, and they make the work
# so many times likelier. A draw after today's is a longer shot than one that was turned down.
LIKELY, PARTLY, LONG_SHOT, FAR_FETCHED = (0.75, 5), (2 / 3, 30), (1.0, 30), (0.75, 200)
EARLIER_DRAWS, LATER_DRAWS = 40, 3
MANY = 3  # Wrong answers.
ZEROS, ID_WIDTH = 4, 10  # An id may have lost so many zeros, or all that made it so wide.
ACCENTS = {
    "a": "áäãå",
    "c": "çćč",
    "e": "éèë",
    "i": "íï",
    "l": "ł",
    "n": "ñ",
    "o": "óöø",
    "u": "úü",
}
ACCENTED = 40  # Spellings.
APOSTROPHE = re.compile(r"['’‘`´ʼ]|(?<=\b[ODL])(?=[A-Z][a-z])")  # Or where OBrien lost one.
# What a wrong code page leaves in a name: a sign, or letters that no language puts together.
GARBLED = re.compile(
    "[?\ufffd\x80-³µ¶¸-¿×÷ˆ˜‚„†‡…‰‹›€™←-◿]|Ã(?![A-Z])|[Â-ÅÈÎ-Ñ×-Ù][ŒœŠšŸŽžƒ‘-”•–—´·]|[À-ÿ]{4}"
)


class Evidence:
    """One learner's answers to the tasks whose keys vary, with how they were marked."""

    def __init__(
        self, poser: Poser, problem: Problem, answers: Mapping[str, Raw], marks: Mapping[str, Mark]
    ) -> None:
        self.poser, self.problem, self.answers, self._marks = poser, problem, answers, marks
        self.odds = {
            # An option that is not on offer is unreadable, and may be on offer elsewhere.
            id: 2 if mark.answer is None else problem.questions[id].odds(mark.answer)
            for id, mark in marks.items()
            if mark.status != "missing" and id in poser.dealer.varying_tasks
        }
        self.right = {id for id in self.odds if marks[id].status == "correct"}

    def largely_wrong(self, ids: Set[str]) -> bool:
        wrong = ids - self.right
        return len(wrong) >= MANY or self._odds(wrong) > self._odds(self.right & ids)

    def other_draw(self) -> Problem | None:
        """Other numbers of the same variant that the answers fit, sought a group at a time."""
        dealer, best, settled = self.poser.dealer, self.problem, set[str]()
        missed = 0
        for group in sorted(dealer.groups, key=len) if best.variant is not None else ():
            ids = {id for id in self.odds if dealer.givens[id] == group}
            names = [name for name in dealer.varying(group) if name not in settled]
            fit = self.right & ids if best is self.problem else self._accepted(best, ids)
            if names and fit != ids:
                later = LATER_DRAWS if not missed and self.largely_wrong(ids) else 0
                for trial in _other_draws(best, names, later):
                    if self._odds(accepted := self._accepted(trial, ids)) > self._odds(fit):
                        best, fit = trial, accepted
            settled.update(group if ids else ())
            missed += len(ids - fit)
            if len(self.odds) - missed < PARTLY[0] * len(self.odds):
                return None
        if best is self.problem:
            return None
        is_later = max(best.redraws.values()) > max(self.problem.redraws.values(), default=0)
        standards = [LONG_SHOT] if is_later else [LIKELY, PARTLY]
        return best if any(self._fits(best, self.odds.keys(), *x) for x in standards) else None

    def accented_variant(self, name: str) -> str | None:
        """These are many and each is unlikely, so they are tried only for work that is far out."""
        explained = sum(self._marks[id].slip is not None or id in self.right for id in self.odds)
        if self.poser.lesson.slow or 2 * explained > len(self.odds):
            return None
        return self.other_variant(accented(name), FAR_FETCHED)

    def other_variant(
        self, variants: Iterable[str], standard: tuple[float, int] = LIKELY
    ) -> str | None:
        """The first of these variants that the answers fit."""
        lesson = self.poser.lesson
        # Trying a task may run its experiments, so only those of the first few are tried.
        needs = {id: lesson.task_sources[id] & lesson.slow for id in self.odds}
        few = frozenset().union(*islice(filter(None, needs.values()), 2))
        ids = {id for id, experiments in needs.items() if experiments <= few}
        for variant in variants:
            with suppress(InputError):
                if self._fits(self.poser.pose(variant), ids, *standard):
                    return variant
        return None

    def _fits(self, problem: Problem, ids: Set[str], share: float, odds: int) -> bool:
        accepted = self._accepted(problem, ids)
        likelier = self._odds(accepted) >= odds * self._odds(self.right & ids)
        return likelier and len(accepted) >= share * len(ids)

    def _odds(self, ids: Iterable[str]) -> int:
        return prod(self.odds[id] for id in ids)

    def _accepted(self, problem: Problem, ids: Iterable[str]) -> set[str]:
        accepted = set()
        for id in ids:
            question = problem.questions[id]
            with suppress(InputError, Unreadable, Incomplete):
                if question.accepts(question.read(self.answers[id])):
                    accepted.add(id)
        return accepted


def _other_draws(problem: Problem, names: list[str], later: int) -> Iterator[Problem]:
    """The problem with each draw of these names that came before its own, and so many after."""
    now = {name: problem.redraws.get(name, 0) for name in names}
    for count in range(min(max(now.values()), EARLIER_DRAWS)):
        yield problem.redrawn({name: min(count, now[name]) for name in names})
    for more in range(1, later + 1):
        yield problem.redrawn({name: now[name] + more for name in names})


def accented(name: str) -> list[str]:
    """What this name may have been if it was typed without its one accent."""
    if not name.isascii() or re.search(r"[\d@]", name):
        return []
    found = (
        name[:at] + (marked.upper() if letter.isupper() else marked) + name[at + 1 :]
        for at, letter in enumerate(name)
        for marked in ACCENTS.get(letter.lower(), "")
    )
    return list(islice(found, ACCENTED))


def spellings(name: str) -> list[str]:
    """What this name may have been before a keyboard, a form or a spreadsheet changed it."""
    visible = "".join(c for c in name if unicodedata.category(c) != "Cf")
    plain = re.sub("[‐-—]", "-", unicodedata.normalize("NFKC", visible)).strip("#'@=\". ")
    found = [name.lower(), name.upper(), name.title(), plain, name.partition("@")[0]]
    found.append(re.sub(r"\bMc(\w)", lambda mc: f"Mc{mc[1].upper()}", name.title()))
    found += [APOSTROPHE.sub(mark, name) for mark in ("'", "’", "")]
    found.append(re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name)))
    found.append(" ".join(reversed(name.split(", "))))
    if (digits := plain.removesuffix(".0").replace(",", "")).isdecimal():
        digits = digits.lstrip("0")
        found += ["0" * zeros + digits for zeros in range(max(ZEROS, ID_WIDTH - len(digits)) + 1)]
    if " " not in name:
        found.append(f"#{name.lstrip('#')}")
    return [each for each in dict.fromkeys(found) if each and each != name]
