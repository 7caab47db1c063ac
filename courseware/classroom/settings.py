"""The model of class.toml, and its faults by line."""

from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from courseware.course.fields import Id, Model, Number, ReadBy
from courseware.course.loading import sorted_faults
from courseware.files import Fault, InputError, suggest
from courseware.files.documents import Document, parse_toml, read_text
from courseware.flow.credit import Costs

DateOrder = Literal["day-first", "month-first"]
SERVED_ONLY = (
    "opens",
    "closes",
    "new_numbers",
    "wrong_number_cost",
    "wrong_pick_cost",
    "answer_cost",
)


def _not_negative(number: Fraction) -> Fraction:
    if number < 0:
        raise ValueError("This cannot be negative. Write 0 or more.")
    return number


def _share(number: Fraction) -> Fraction:
    if not 0 <= number <= 1:
        raise ValueError("This is a share, from 0 to 1. For 10%, write 0.1.")
    return number


def _time(value: object) -> datetime:
    if not isinstance(value, datetime) or not 1970 < value.year < 3000:
        raise ValueError("Write a date and a time, without quotes, as in 2027-02-01T17:00:00.")
    return value


def _zone(name: object) -> ZoneInfo:
    try:
        return ZoneInfo(str(name))
    except (LookupError, ValueError, OSError):
        known = sorted(available_timezones())
        cure = suggest(str(name), known) if known else "Install their list: pip install tzdata"
        raise ValueError(f"There is no time zone {name}. {cure}") from None


Amount = Annotated[Number, AfterValidator(_not_negative)]
Share = Annotated[Number, AfterValidator(_share)]
Time = Annotated[datetime, ReadBy(_time)]


class Adjustment(Model):
    """What is set for one learner in one assignment."""

    due: Time | None = None
    handed_in: Time | None = None
    excused: bool = False
    score: Amount | None = None
    reason: str = ""
    files: list[str] = Field([])

    @model_validator(mode="after")
    def _explained(self) -> Self:
        if self.score is not None and self.excused:
            raise ValueError("An excused learner has no score. Keep one of the two.")
        if self.score is not None and not self.reason.strip():
            raise ValueError('A score that is set by hand needs its reason. Add reason = "…".')
        return self


class Assignment(Model):
    id: Id
    lessons: list[Id] = Field(min_length=1)
    mode: Literal["files", "served"] = "files"
    due: Time | None = None
    late_penalty: Share = Fraction(0)
    keep: Literal["latest", "best"] = "latest"
    weight: Amount = Fraction(1)
    drop: list[str] = Field([])
    credit: list[str] = Field([])
    by_hand: dict[str, Amount] = Field({})
    ignore: list[str] = Field([])
    learners: dict[str, Adjustment] = Field({})
    opens: Time | None = None
    closes: Time | None = None
    new_numbers: int = Field(0, ge=0)
    wrong_number_cost: Share = Fraction(1, 10)
    wrong_pick_cost: Share = Fraction(1, 2)
    answer_cost: Share = Fraction(1)

    @property
    def costs(self) -> Costs:
        return Costs(self.wrong_number_cost, self.wrong_pick_cost, self.answer_cost)


class Settings(Model):
    format: Literal[1]
    title: str
    roster: str
    id_column: str | None = None
    course: str | None = None
    timezone: Annotated[ZoneInfo, ReadBy(_zone)] | None = None
    date_order: DateOrder | None = None
    assignments: list[Assignment] = Field([])


def read_settings(path: Path) -> tuple[Settings, Document]:
    if not path.exists():
        message = (
            "There is no class here. Start one with: courseware class new FOLDER --roster FILE"
        )
        raise InputError(Fault(str(path), None, message))
    document = parse_toml(str(path), read_text(str(path)), Decimal)
    if type(version := document.data.get("format")) is int and version > 1:
        message = f"This class has format {version}, newer than 1. Upgrade courseware."
        raise InputError(document.fault(("format",), message))
    try:
        return Settings.model_validate(document.data), document
    except ValidationError as error:
        faults = [_fault(document, each) for each in error.errors()]
        raise InputError(*sorted_faults(faults)) from None


def _fault(document: Document, error: ErrorDetails) -> Fault:
    from courseware.course.model_faults import model_fault

    place = error["loc"]
    name = str(place[-1])
    if error["type"] == "missing":
        return document.fault(place, f"{name} is missing here. Add it.")
    if error["type"] != "extra_forbidden":
        return model_fault(document, error)
    model = Settings if len(place) == 1 else Assignment if len(place) == 3 else Adjustment
    cure = suggest(name, model.model_fields)
    if name in Settings.model_fields:
        cure = "Move it to the top of the file, above every [section]."
    elif name in Assignment.model_fields:
        cure = "Move it to just under [[assignments]]."
    return document.fault(place, f"There is no setting {name} here. {cure}")
