"""A served lesson as it is today, and as it was each time that a server started."""

from contextlib import suppress
from functools import cache
from typing import NamedTuple, Self

from courseware.classroom.records import Records
from courseware.course.deals import Deal
from courseware.course.lesson import Lesson
from courseware.course.loading import lesson_from, parse_lesson
from courseware.course.variants import Poser
from courseware.files import InputError


class Editions(NamedTuple):
    id: str
    file: str
    texts: tuple[str, ...]  # The newest first.

    @classmethod
    def of(cls, lesson: Lesson, records: Records, *, serving: bool = False) -> Self:
        with records.changing(f"editions/{lesson.id}") as record:
            texts = [*dict.fromkeys([lesson.document.text, *record.get("texts", [])])]
            if serving:
                record["texts"] = texts
        return cls(lesson.id, lesson.document.file, tuple(texts))

    def poser(self, variant: str, deal: Deal | None) -> Poser:
        """That of the newest edition in which the tasks that were dealt have the same numbers."""
        if deal and self.texts[1:]:
            altered: list[tuple[Poser, list[str]]] = []
            for text in self.texts:
                with suppress(InputError):  # A file that it reads may be gone.
                    poser = _poser(self.file, text)
                    altered.append((poser, changed := poser.pose_again(variant, deal)[1]))
                    if not changed:  # They were dealt this one. A newer may only add tasks.
                        dealt = poser.dealer.givens.keys()
                        return next(each for each, tasks in altered if dealt.isdisjoint(tasks))
        return _poser(self.file, self.texts[0])


@cache
def _poser(file: str, text: str) -> Poser:
    return Poser(lesson_from(parse_lesson(file, text)), shun_rare_slips=True)
