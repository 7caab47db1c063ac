"""Any view as plain data, ready to be written as JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from fractions import Fraction

Data = str | int | float | bool | list["Data"] | dict[str, "Data"] | None


def as_data(view: object) -> Data:
    """A record names its class under "type", and a fraction is text, so that it stays exact."""
    if view is None or isinstance(view, str | int | float):
        return view
    if isinstance(view, Fraction):
        return str(view)
    if isinstance(view, Mapping):
        return {key: as_data(value) for key, value in view.items()}
    names = (
        [each.name for each in fields(view)]
        if is_dataclass(view)
        else getattr(view, "_fields", None)
    )
    if names is not None:
        return {"type": type(view).__name__} | {
            name: as_data(getattr(view, name)) for name in names
        }
    if isinstance(view, Sequence):
        return [as_data(item) for item in view]
    raise TypeError(f"A view holds only plain data, and this is a {type(view).__name__}.")
