"""JSON, with a result on each line."""

from collections.abc import Iterator, Sequence
from json import JSONEncoder

from courseware.grading.results import Result


def render(results: Sequence[Result]) -> Iterator[str]:
    encode = JSONEncoder(check_circular=False).encode
    yield '{"format": 1, "results": ['
    for index, result in enumerate(results):
        yield ",\n" if index else "\n"
        yield inert(encode(result.as_dict()))
    yield "\n]}\n"


def inert(json: str) -> str:
    """The same JSON, without the `##` that begins a command to a CI runner."""
    return json.replace("##", "#\\u0023")
