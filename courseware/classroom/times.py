"""When work was handed in. Where that is not sure, every reading is kept."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import NamedTuple

from courseware.classroom.settings import DateOrder

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
NUMERIC_DATE = re.compile(r"(\d{1,4})[-/.](\d\d?)[-/.](\d{1,4})\.?")
CLOCK = re.compile(
    r"(?i)(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*(?:([ap])\.?\s?m\b\.?)?\s*"
    r"(?:(?:gmt|utc)?([-+])(\d\d?):?(\d\d)?|([a-z]{1,5}))?$"
)
ORDERS: tuple[DateOrder, ...] = ("day-first", "month-first")
FIRST, LAST = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)
NORTH_AMERICAN = {"EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PDT": -7}  # Used nowhere else.


class When(NamedTuple):
    """What a download or a form says of the time. With nothing set, it says nothing."""

    times: tuple[datetime, ...] = ()  # A sheet's rows list their readings in the same order.
    doubt: str = ""  # Why the readings differ, and the cure.
    marked_late: bool = False  # By Canvas, which does not say how late.
    upload: int | None = None  # Canvas numbers its uploads in order.
    sheet: str = ""

    def is_after(self, other: "When") -> bool:
        """Whether this is sure to be the later one."""
        if self.upload is not None and other.upload is not None:
            return (self.marked_late, self.upload) > (other.marked_late, other.upload)
        if not (self.times and other.times):
            return False
        if self.sheet == other.sheet and len(self.times) == len(other.times):
            return all(mine > theirs for mine, theirs in zip(self.times, other.times, strict=True))
        return min(self.times) > max(other.times)

    def days_late(self, due: datetime) -> set[int]:
        """The days begun since the due time, by each reading."""
        return {max(-((due - time) // timedelta(days=1)), 0) for time in self.times}


def in_utc(time: datetime, zone: tzinfo | None) -> datetime:
    """A time that gives no zone is in `zone`, or else in this machine's."""
    return (time if time.tzinfo else time.replace(tzinfo=zone)).astimezone(UTC)


def date_orders(stamps: Iterable[str]) -> list[DateOrder]:
    """The orders in which one sheet's dates may be written. One 13th settles it for all."""
    dates = [x for x in map(NUMERIC_DATE.search, stamps) if x and len(x[1]) < 3]
    months = {order: [int(x[2 if order == "day-first" else 1]) for x in dates] for order in ORDERS}
    return [order for order in ORDERS if max(months[order], default=0) <= 12] or [*ORDERS]


def read_time(stamp: str, orders: list[DateOrder], zone: tzinfo | None, sheet: str = "") -> When:
    clock = CLOCK.search(stamp := stamp.strip()[:100])
    days, times = set(), []
    for order in orders:
        with suppress(ValueError, OverflowError, OSError):
            days.add(day := _day(stamp[: clock.start()] if clock else stamp, order))
            times += _bounds(day, clock, zone)
    if not times:
        return When((FIRST, LAST), f"The time {stamp} cannot be read. Write 2027-02-01 17:00.")
    if len(days) > 1:
        doubt = f'{stamp} may be day-first or month-first. Set date_order = "…" in class.toml.'
    else:
        doubt = f"{stamp} is not one moment. Give its time and offset, or set handed_in."
    return When(tuple(times), doubt if len(set(times)) > 1 else "", sheet=sheet)


def _day(text: str, order: DateOrder) -> datetime:
    if found := NUMERIC_DATE.fullmatch(text.strip(" ,T")):
        first, second, third = map(int, found.groups())
        if len(found[1]) == 4:
            return datetime(first, second, third)
        day, month = (first, second) if order == "day-first" else (second, first)
        return datetime(third if third > 99 else 2000 + third, month, day)
    (name,) = [word[:3] for word in re.findall("[a-z]+", text.lower()) if word[:3] in MONTHS]
    day, year = map(int, re.findall(r"\d+", text))
    if year < 100:
        raise ValueError(text)
    return datetime(year, MONTHS.index(name) + 1, day)


def _bounds(day: datetime, clock: re.Match[str] | None, zone: tzinfo | None) -> list[datetime]:
    """The earliest and the latest moment that this may be."""
    if not clock:
        return [in_utc(day, zone), in_utc(day.replace(hour=23, minute=59, second=59), zone)]
    hour, minute, second, half, sign, hours, minutes, name = clock.groups("")
    hour_of_day = int(hour) % 12 + (12 if half in "pP" else 0) if half else int(hour)
    time = day.replace(hour=hour_of_day, minute=int(minute), second=int(second or 0))
    local = [in_utc(time.replace(fold=fold), zone) for fold in (0, 1)]  # As clocks go back.
    if sign:
        offsets = [float(f"{sign}1") * (int(hours) + int(minutes or 0) / 60)] * 2
    elif not (name := name.upper()):
        return local
    elif name in ("Z", "UTC", "GMT"):
        offsets = [0, 0]
    elif named := [each for each in local if each.astimezone(zone).tzname() == name]:
        return [named[0], named[-1]]
    else:
        offsets = [NORTH_AMERICAN.get(name, 14), NORTH_AMERICAN.get(name, -12)]
    return [in_utc(time, timezone(timedelta(hours=offset))) for offset in offsets]
