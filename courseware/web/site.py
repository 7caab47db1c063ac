"""What the pages and the JSON interface share: from a request to its learner and lesson."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException

from courseware.course.glossary import Term, glossary_in
from courseware.flow.events import STAGES
from courseware.view.page import Place
from courseware.view.remote import KNOB
from courseware.web.guards import Allowance
from courseware.web.learners import Learner, Learners
from courseware.web.sources import OpenLesson, Sources


class Site:
    def __init__(self, learners: Learners, url: str) -> None:
        self.learners, self.sources = learners, Sources(learners.store)
        self.secure = url.startswith("https:")
        # Cookies ignore ports, so each server on a machine needs a name of its own.
        self.cookie = f"{'__Host-' if self.secure else ''}courseware{urlsplit(url).port or ''}"
        self._allowances = defaultdict[str, Allowance](Allowance)

    def admit(self, token: str) -> Learner:
        """The learner with this token, who is charged for one request."""
        if not (learner := self.learners.find(token)):
            message = "Open your personal link to come in. If you just did, ask for a new one."
            raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
        self._allowances[learner.id].spend()
        return learner

    def open(self, learner: Learner, lesson: str, variant: str | None = None) -> OpenLesson:
        if not (found := learner.lessons().get(lesson)):
            raise HTTPException(404, "You have no lesson with this id.")
        source, is_slow = partial(learner.source, found), bool(found.slow)
        return OpenLesson(self.sources, learner.id, lesson, source, variant, is_slow=is_slow)


def glossary_of(learner: Learner) -> list[Term]:
    """That of the folder in which their lessons are."""
    lesson = next(iter(learner.lessons().values()), None)
    return glossary_in(lesson.folder) if lesson else []


def place_in(fields: Mapping[str, str]) -> Place | None:
    """The place named by `stage` and `exercise`, if any."""
    stage, exercise = fields.get("stage"), fields.get("exercise", "0")
    if stage is None:
        return None
    if stage not in STAGES or not exercise.isdecimal() or len(exercise) > 6:
        raise HTTPException(400, "A lesson has no such place.")
    return Place(stage, int(exercise))


def settings_in(fields: Mapping[str, str]) -> dict[str, str]:
    return {name.removeprefix(KNOB): fields[name] for name in fields if name.startswith(KNOB)}
