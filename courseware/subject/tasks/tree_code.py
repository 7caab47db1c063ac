"""A part of ID3 or of pruning for the learner to write. `subject.code` has the judge of each."""

from pkgutil import resolve_name
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from courseware.course.forms import Stub
from courseware.course.scope import Scope
from courseware.course.tasks.code import CodeQuestion, CodeTask

TREE = "A tree is a label, 0 or 1, or a tuple (feature, zero_branch, one_branch)."
DATA = "X is a list of rows of 0s and 1s, and y is a list of 0s and 1s."
GROW = f"Return an ID3 tree.\n{DATA}\n{TREE}"
PARTS = {
    "generate": Stub(
        "generate",
        ("m", "rng"),
        "Return (X, y): m rows of the 21 features, and their labels.\n"
        "Draw every random number from rng, which is a random.Random.",
    ),
    "entropy": Stub("entropy", ("labels",), "Return the entropy of a list of 0s and 1s, in bits."),
    "fit": Stub("fit", ("X", "y"), GROW),
    "limits": Stub(
        "fit",
        ("X", "y", "max_depth=None", "size=1", "chi_square=0"),
        f"{GROW}\nThe last three arguments are limits. Leave them until the plain tree is right.",
    ),
    "error": Stub(
        "error", ("tree", "X", "y"), "Return the share of rows that the tree gets wrong."
    ),
    "path": Stub(
        "pruning_path",
        ("tree", "X", "y"),
        "Return [(alpha, leaves), ...], from alpha 0 to the root alone.",
    ),
}


class TreeCodeTask(CodeTask):
    unused: ClassVar[set[str]] = CodeTask.unused | {"key", "slips"}

    kind: Literal["tree-code"]
    part: Literal["generate", "entropy", "fit", "limits", "error", "path"] = Field(
        description="Which function the learner writes."
    )
    curve: list[Annotated[int, Field(ge=1, le=1000)]] = Field(
        default=[],
        max_length=10,
        description="Numbers of rows, at which their code adds a line to an experiment's plot.",
    )

    @model_validator(mode="after")
    def _last_of_three(self) -> Self:
        if self.curve and self.part != "error":
            raise ValueError('A curve needs generate, fit and error. Set it where part = "error".')
        return self

    @property
    def stub(self) -> Stub:
        return PARTS[self.part]

    def pose(self, scope: Scope) -> CodeQuestion:
        judge: type[CodeQuestion] = resolve_name(f"courseware.subject.code.{self.part}:Judge")
        return judge(self, scope)
