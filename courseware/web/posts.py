"""What a posted page asks for. A page is one form, so that every button keeps what was typed."""

from collections.abc import Iterator

from courseware.course.forms import Form, TextForm
from courseware.course.tasks.base import Raw
from courseware.flow import events
from courseware.flow.events import Action, Check, Draft, Predict, Restart
from courseware.flow.session import Refused
from courseware.grading.marking import is_blank
from courseware.view.page import TAKEAWAY, Carry, Commit, Hint, Link, Page, Work
from courseware.web.fields import Posted, fingerprint, read_field


def typed_in(page: Page, posted: Posted) -> dict[str, Raw]:
    """What each field held, less any that is untouched here and has been changed elsewhere."""
    typed = {}
    for id, (form, saved) in _fields(page).items():
        raw, first = read_field(id, form, posted), posted.get(f"first:{id}")
        if first is not None and (fingerprint(raw) != first or raw == saved):
            typed[id] = raw
    return typed


def _fields(page: Page) -> dict[str, tuple[Form, Raw]]:
    match page.body:
        case Work(tasks=tasks):
            return {task.id: (task.form, task.typed) for task in tasks if task.status != "correct"}
        case Carry(typed=typed):
            return {TAKEAWAY: (TextForm(), typed)}
    return {}


def actions_in(page: Page, posted: Posted) -> list[Action]:
    """The drafts, and then what the button that was pressed stands for. A check saves its own."""
    fields, typed = _fields(page), typed_in(page, posted)
    drafts = {id: x for id, x in typed.items() if fingerprint(x) != fingerprint(fields[id][1])}
    pressed = list(_pressed(page, posted, drafts | typed))
    checked = {id for each in pressed if isinstance(each, Check) for id in each.answers}
    drafts = {id: raw for id, raw in drafts.items() if id not in checked}
    return [Draft(drafts), *pressed] if drafts else pressed


def _pressed(page: Page, posted: Posted, typed: dict[str, Raw]) -> Iterator[Action]:
    """`typed` has the changed fields first."""
    fields = _fields(page)
    match page.body:
        case _ if "restart" in posted:
            yield Restart()
        case _ if page.handing_in and page.onward and posted.get("go") == _named(page.onward):
            yield page.handing_in
        case Commit(task=task, predicted=predicted) if "predict" in posted:
            option = str(read_field(task.id, task.form, posted))
            if not predicted or predicted != dict(getattr(task.form, "options", ())).get(option):
                yield Predict(option)  # Unless it is the second of a double click.
        case Work() as work if "check" in posted:
            # Enter presses a button that names no task.
            filled = (id for id in typed if not is_blank(typed[id]))
            if (id := posted["check"] or next(filled, "")) in fields:
                answers = dict.fromkeys(fields, "") | typed
                yield work.check(id, answers | {id: read_field(id, fields[id][0], posted)})
        case Work(hints=hints) if "hint" in posted:
            yield from (hint.event for hint in hints if hint_id(hint) == posted["hint"])
        case Carry() if "carry" in posted:
            yield events.Carry(str(read_field(TAKEAWAY, TextForm(), posted)))
        case _ if posted.keys() & {"predict", "check", "hint", "carry"}:
            raise Refused("The lesson was started over in another window, so that was not taken.")


def _named(link: Link) -> str:
    return f"{link.place.stage}/{link.place.exercise}"


def hint_id(hint: Hint) -> str:
    return f"hint-{hint.event.task}-{hint.event.rung}"
