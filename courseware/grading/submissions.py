"""What a learner handed in, before it is marked."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from courseware.course.tasks.base import Raw
from courseware.files import Fault
from courseware.files.documents import Document
from courseware.grading.results import Account


@dataclass(slots=True)
class Submission:
    file: str
    line: int | None = None  # The row, in a class sheet.
    learner: str = ""
    lesson: str = ""
    variant: str = ""
    prediction: str = ""
    takeaway: str = ""
    answers: dict[str, Raw] = field(default_factory=dict)
    deal: str = ""  # The code of the numbers that were dealt, if the work carries one.
    deal_is_assumed: bool = False  # It comes from a class's records, and not from the work.
    timestamp: str = ""  # When a form took it, as the sheet writes that.
    account: Account | None = None
    causes: Mapping[str, str] | None = None  # Why some answers cannot be read at all.
    lost: Mapping[str, str] | None = None  # Why it is not known what was typed for some tasks.
    # Other cells of its row that may be the answers, each with what to say if they read better.
    other_readings: tuple[tuple[dict[str, Raw], str], ...] = ()
    other_names: tuple[str, ...] = ()  # From a sheet's other columns of ids, names and emails.
    not_unicode: bool = False  # The file's code page was assumed, so a name may be misread.
    document: Document | None = None
    faults: tuple[Fault, ...] = ()
    warnings: tuple[str, ...] = ()
    lines: tuple[int, ...] = ()

    def fault(self, message: str, *place: str) -> Fault:
        return Fault(self.file, self.document.line(*place) if self.document else self.line, message)
