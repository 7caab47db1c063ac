"""One learner's work on one set of numbers, which any of the server's processes can open."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from courseware.classroom.editions import Editions
from courseware.figures import Figure
from courseware.flow.events import Action, Visit
from courseware.flow.progress import Progress, progress_of
from courseware.flow.session import Session, last_deal
from courseware.flow.state import Rules, State
from courseware.flow.store import Store
from courseware.view.page import Page, Place
from courseware.view.source import LocalSource

# How many stay open in a process. A pencil lesson's takes 50 to 100 KB, and a lab's up to 500.
PENCILS_KEPT, LABS_KEPT = 2200, 100


class Seat(NamedTuple):
    store: Path
    editions: Editions
    variant: str
    is_lab: bool


def view(seat: Seat, rules: Rules, place: Place | None) -> Page:
    source, turn = _opened(seat)
    with turn:
        source.session.state.rules = rules
        if not source.session.state.saved_deal:  # Numbers are fixed once they are seen.
            source.send(Visit("brief"))
        return source.view(place)


def send(seat: Seat, rules: Rules, action: Action) -> None:
    source, turn = _opened(seat)
    with turn:
        source.session.state.rules = rules
        source.send(action)


def progress(seat: Seat, rules: Rules) -> Progress:
    source, turn = _opened(seat)
    with turn:
        source.session.state.rules = rules
        source.session.refresh()
        return progress_of([source.session.state])


def run(
    seat: Seat, rules: Rules, place: Place | None, experiment: str, settings: Mapping[str, str]
) -> Sequence[Figure]:
    view(seat, rules, place)  # Only an experiment that is on show can be run.
    return _opened(seat)[0].run(experiment, settings, lambda _: None)


def replayed(seat: Seat, rules: Rules) -> State:
    """The state, made afresh and not kept."""
    state = _open(seat)[0].session.state
    state.rules = rules
    return state


@cache
def store_at(path: Path) -> Store:
    return Store(path, served=True)


def _open(seat: Seat) -> tuple[LocalSource, Lock]:
    store, editions, variant = store_at(seat.store), seat.editions, seat.variant
    saved = store.events(editions.id, variant)
    poser = editions.poser(variant, last_deal(event for _, event in saved))
    source = LocalSource(poser.lesson, variant, store)
    source.session = Session(poser.lesson, variant, store, poser=poser)
    return source, Lock()


_pencils, _labs = lru_cache(PENCILS_KEPT)(_open), lru_cache(LABS_KEPT)(_open)


def _opened(seat: Seat) -> tuple[LocalSource, Lock]:
    return _labs(seat) if seat.is_lab else _pencils(seat)
