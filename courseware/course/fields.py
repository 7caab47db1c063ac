"""The building blocks of a lesson file: formulas, templates, prose and numbers that vary."""

import keyword
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from textwrap import dedent
from typing import Annotated, Any, Self, TypeAlias, TypeGuard

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    TypeAdapter,
)
from pydantic.json_schema import JsonSchemaValue as JsonSchema
from pydantic_core import CoreSchema, core_schema

from courseware.arithmetic.formulas import Node, parse
from courseware.arithmetic.operations import FormulaError, literal
from courseware.course.spans import Span, spans
from courseware.course.values import STYLE
from courseware.files import suggest
from courseware.markup.latex import LatexError, as_latex, as_unicode
from courseware.markup.rich import Maths, Picture, Piece, rich

Place = tuple[str | int, ...]  # The keys and indexes that lead to something in a lesson file.
Toml: TypeAlias = Any  # What the file holds, before any model has checked it.

ID = r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}"
Id = Annotated[str, Field(pattern=f"^{ID}$")]


class Model(BaseModel):
    # Strict, because lax numbers accept true and "nan". Deferred, to build only what is used.
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)

    def local_names(self) -> set[str]:
        """The names that only formulas inside this model may use."""
        return set()


class ReadBy:
    """Field metadata: a plain function reads the field, and a JSON Schema says what it takes."""

    def __init__(self, read: Callable[[object], object], *json_types: str) -> None:
        self.read, self.json_types = read, json_types

    def __get_pydantic_core_schema__(self, _: object, __: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_plain_validator_function(self._validate)

    def __get_pydantic_json_schema__(self, _: object, handler: GetJsonSchemaHandler) -> JsonSchema:
        return {"anyOf": [{"type": name} for name in self.json_types]}

    def _validate(self, value: object) -> object:
        try:
            return self.read(value)
        except FormulaError as error:
            raise ValueError(str(error)) from None


class Kinds(ReadBy):
    """Field metadata: `kind` picks the model, which is imported only if a lesson uses it."""

    def __init__(self, models: Mapping[str, type[Model]]) -> None:
        super().__init__(self._read)
        self.models = models

    def _read(self, value: object) -> Model:
        kind = value.get("kind") if isinstance(value, dict) else None
        if not isinstance(kind, str):
            raise ValueError(f'This needs kind = "…", one of: {", ".join(self.models)}.')
        if kind not in self.models:
            raise ValueError(f"There is no kind {kind}. {suggest(kind, self.models)}")
        return self.models[kind].model_validate(value)

    def __get_pydantic_json_schema__(self, _: object, handler: GetJsonSchemaHandler) -> JsonSchema:
        for model in self.models.values():
            model.model_rebuild()
        schemas = [handler(TypeAdapter(model).core_schema) for model in self.models.values()]
        return {
            "type": "object",
            "required": ["kind"],
            "properties": {"kind": {"enum": [*self.models], "description": "Which kind this is."}},
            # if-then points at the faulty key, where anyOf could only blame the whole table.
            "allOf": [
                {
                    "if": {"properties": {"kind": {"const": kind}}, "required": ["kind"]},
                    "then": then,
                }
                for kind, then in zip(self.models, schemas, strict=True)
            ],
            "anyOf": [*schemas, {}],  # Always met. Editors complete keys from it.
        }


def name_fault(name: str) -> str | None:
    plain = name.isidentifier() and unicodedata.is_normalized("NFKC", name)
    if plain and not keyword.iskeyword(name) and name not in ("true", "false"):
        return None
    better = re.sub(r"\W+", "_", unicodedata.normalize("NFKC", name))
    better = better if better != name and better.isidentifier() else f"my_{better}"
    return f"Formulas cannot use the name {name}. Use letters, digits and _, as in {better}."


def _is_number(value: object) -> TypeGuard[int | Decimal]:
    return type(value) in (int, Decimal)


def exact(value: object) -> Fraction:
    if type(value) is Fraction:
        return value
    if not _is_number(value) or not Decimal(value).is_finite():
        raise ValueError("This must be a plain number, without quotes.")
    return literal(str(Decimal(value)))


class Expression:
    """A parsed formula. In a lesson it is a string; a number or a list stands for itself."""

    def __init__(self, node: Node, places: int = 0) -> None:
        self.node = node
        self.places = places  # The decimals that a plain number was written with.
        self.names = frozenset(part.value for part in node.walk() if part.op == "name")

    @classmethod
    def read(cls, value: object) -> Self:
        if isinstance(value, str):
            return cls(parse(value))
        if isinstance(value, cls):
            return value
        if isinstance(value, bool):
            return cls(Node("literal", value=value))
        if isinstance(value, list) and not any(isinstance(item, list) for item in value):
            parts = [cls.literal(item) for item in value]
            places = max((part.places for part in parts), default=0)
            return cls(Node("list", tuple(part.node for part in parts)), places)
        if not _is_number(value):
            raise ValueError('This must be a formula in quotes, such as "a / b", or a number.')
        node = Node("literal", value=exact(value))
        return cls(node, max(-int(Decimal(value).as_tuple().exponent), 0))

    @classmethod
    def literal(cls, value: object) -> Self:
        return cls(Node("literal", value=value)) if isinstance(value, str) else cls.read(value)


Placeholder = tuple[Expression, str]  # A formula, and its style.


class Sentence:
    """Text with {formula} or {formula:style} placeholders. Doubled braces are plain ones.

    In maths, braces are LaTeX's own and the placeholder is \\var{formula}.
    """

    def __init__(self, text: object) -> None:
        if not isinstance(text, str):
            raise ValueError("This must be text, in quotes.")
        self.parts: list[str | Placeholder] = []
        self.spans: list[tuple[Span, slice]] = []  # Each stretch of the text, and its parts.
        read: dict[str, Placeholder] = {}  # One that is repeated is parsed once.
        for span in spans(dedent(text).strip()):
            start = len(self.parts)
            pattern = r"\\var ?(\{[^{}]*\})" if span.is_maths else r"(\{\{|\}\}|\{[^{}]*\}|[{}])"
            for index, part in enumerate(re.split(pattern, span.text)):
                if index % 2 == 0 or part in ("{{", "}}"):
                    self.parts += [part[0] if index % 2 else part] if part else []
                else:
                    self.parts.append(read.get(part) or read.setdefault(part, _placeholder(part)))
            self.spans.append((span, slice(start, len(self.parts))))
        self.placeholders = [*read.values()]  # Each formula with its style, once.
        self.is_plain = all(span.sort == "words" for span, _ in self.spans)

    def filled(
        self, fill: Callable[[Expression, str], str], pictures: Mapping[str, object] | None = None
    ) -> str:
        """The text, with what `fill` gives for each placeholder."""
        pieces: list[Piece] = []
        for span, place in self.spans:
            parts = self.parts[place]
            if span.is_maths:
                latex = ""
                for part, after in zip(parts, [*parts[1:], ""], strict=True):
                    latex += (
                        part if isinstance(part, str) else as_latex(fill(*part), latex, str(after))
                    )
                pieces.append(Maths(latex, span.sort == "display"))
                continue
            text = rich(part if isinstance(part, str) else fill(*part) for part in parts)
            found = (pictures or {}).get(span.address)
            address = found if isinstance(found, str) else ""
            pieces.append(Picture(str(text), address) if span.sort == "picture" else text)
        return rich(pieces)

    @cached_property
    def wording(self) -> list[str]:
        """What is read before, between and after its placeholders, with maths in Unicode."""
        return self.filled(lambda *_: "\0").split("\0")

    @property
    def readable_parts(self) -> list[str | Placeholder]:
        return self.parts if self.is_plain else [*self.wording, *self.placeholders]


def _label(text: str) -> str:
    """A title or a label, which has no placeholders, with its maths in Unicode."""
    found = list(spans(text))
    if not any(span.is_maths for span in found):
        return text
    try:
        return "".join(as_unicode(span.text) if span.is_maths else span.text for span in found)
    except LatexError as error:
        raise ValueError(f"The maths here cannot be drawn. {error}") from None


def _placeholder(part: str) -> Placeholder:
    if len(part) == 1:
        raise ValueError(f"A {part} has no partner. For a plain brace, write {part * 2}.")
    styled = re.fullmatch(rf"\{{(.*?)(?::({STYLE}))?\}}", part, re.DOTALL)
    assert styled
    try:
        return Expression(parse(styled[1])), styled[2] or ""
    except FormulaError as error:
        raise ValueError(
            f"In {part}: {error} The styles are :.3f, :.1%, :% and :fraction, "
            "and {{ is a plain brace."
        ) from None


Number = Annotated[Fraction, ReadBy(exact, "number")]
Formula = Annotated[Expression, ReadBy(Expression.read, "string", "number", "boolean", "array")]
Template = Annotated[Sentence, ReadBy(Sentence, "string")]
Label = Annotated[str, AfterValidator(_label)]


def shorthand_for(field: str, json_type: object) -> BeforeValidator:
    """Lets a table with one needed field be written as that field's value alone."""
    return BeforeValidator(
        lambda value: value if isinstance(value, dict) else {field: value},
        json_schema_input_type=json_type,
    )


class Paragraph(Model):
    text: Template = Field(description="Markdown, with {formula} placeholders.")
    when: Formula | None = Field(None, description="Leave the paragraph out unless this is true.")


_Paragraph = Annotated[Paragraph, shorthand_for("text", Paragraph | str)]
Prose = Annotated[
    list[_Paragraph],
    BeforeValidator(
        lambda value: value if isinstance(value, list) else [value],
        json_schema_input_type=list[_Paragraph] | str,
    ),
]


class Varying(Model):
    value: Formula = Field(description="The value in the lesson as written.")
    vary: Formula | None = Field(
        default=None, description="The value in a variant: between(1, 9, 2)."
    )


Amount = Annotated[Varying, shorthand_for("value", Varying | Formula)]
Part = Model | Sentence | Expression  # Of a lesson. A fault is reported at a part's line.


def walk(
    part: object, place: Place = (), local: frozenset[str] = frozenset()
) -> Iterator[tuple[Place, Part, frozenset[str]]]:
    """Every model, sentence and formula in a lesson, with its place and its local names."""
    if isinstance(part, Expression):
        yield place, part, local
    elif isinstance(part, Sentence):
        yield place, part, local
        yield from ((place, each[0], local) for each in part.placeholders)
    elif isinstance(part, (list, dict)):
        for key, item in part.items() if isinstance(part, dict) else enumerate(part):
            yield from walk(item, (*place, key), local)
    elif not isinstance(part, str) and isinstance(part, Model):  # The second test is slow.
        local |= part.local_names()
        yield place, part, local
        for name in part.model_fields_set:
            yield from walk(getattr(part, name), (*place, name), local)


def names_in(*parts: object) -> frozenset[str]:
    """The lesson's names that formulas anywhere in these parts use."""
    found = (each.names - local for _, each, local in walk([*parts]) if type(each) is Expression)
    return frozenset().union(*found)
