"""A task's form as HTML fields, and the answer in what those fields send back."""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from typing import assert_never

from markupsafe import Markup

from courseware.arithmetic.typed import Unreadable, read_number
from courseware.course.forms import (
    BoardForm,
    CodeForm,
    Form,
    GridForm,
    NumberForm,
    OrderForm,
    PickForm,
    TextForm,
    WordForm,
)
from courseware.course.tasks.base import Raw, parts_of
from courseware.grading.marking import is_blank
from courseware.markup.pages import environment
from courseware.web.boards import MOVE, draw_board

Posted = Mapping[str, str]


def draw_field(id: str, form: Form, typed: Raw = "") -> Markup:
    """Most fields of a page are empty, and as they were at the last request."""
    is_kept = not any(typed) and isinstance(form, NumberForm | PickForm | GridForm | OrderForm)
    return (_kept_field if is_kept else _field)(id, form, typed)


def _field(id: str, form: Form, typed: Raw) -> Markup:
    macros = vars(environment.get_template("web/fields.html").module)
    name, items = f"answer:{id}", parts_of(typed)
    match form:
        case NumberForm():
            field = macros["line"](id, name, " ".join(items), _echo(form, " ".join(items)))
        case WordForm():
            field = macros["line"](id, name, " ".join(items), form.instructions)
        case PickForm():
            field = macros["pick"](id, name, form, items)
        case GridForm():
            field = macros["grid"](id, name, form, items)
        case OrderForm():
            field = macros["order"](id, name, form, items)
        case TextForm():
            # As Markup, or its line breaks would be spelled out.
            field = macros["text"](id, name, Markup.escape(" ".join(items)))
        case BoardForm():
            field = draw_board(id, form.board, "; ".join(items))
        case CodeForm():
            field = macros["code"](form)
        case _:
            assert_never(form)
    return Markup(field)


_kept_field = lru_cache(4096)(_field)


def read_field(id: str, form: Form, posted: Posted) -> Raw:
    name = f"answer:{id}"

    def parts(count: int) -> tuple[str, ...]:
        return tuple(posted.get(f"{name}:{number}", "") for number in range(count))

    match form:
        case PickForm(several=True) | OrderForm():
            return tuple(filter(None, parts(len(form.options))))
        case GridForm():
            return parts(len(form.columns))
        case BoardForm(board):
            untouched = board.write(board.plane) if posted.get("check") == id else ""
            return posted.get(MOVE + id, posted.get(name) or untouched)
        case NumberForm() | WordForm() | PickForm() | TextForm():
            return posted.get(name, "").replace("\r\n", "\n")
        case CodeForm():
            return ""  # Results come from the terminal.
    assert_never(form)


def fingerprint(typed: Raw) -> str:
    """A field sends back that of what it first held, so that an old tab overwrites nothing."""
    return "" if is_blank(typed) else sha256(json.dumps(typed).encode()).hexdigest()[:16]


def _echo(form: NumberForm, typed: str) -> str:
    with suppress(Unreadable):
        return f"Read as {form.echo(read_number(typed, form.unit).value)}"
    return form.instructions
