"""The kinds of task. A new kind is one module and one line here."""

from courseware.course.fields import Kinds
from courseware.course.registry import Registry

TASKS = Kinds(
    Registry(
        [
            ("number", f"{__name__}.number:NumberTask"),
            ("word", f"{__name__}.word:WordTask"),
            ("choice", f"{__name__}.choice:ChoiceTask"),
            ("several", f"{__name__}.several:SeveralTask"),
            ("ordering", f"{__name__}.ordering:OrderingTask"),
            ("grid", f"{__name__}.grid:GridTask"),
            ("function", f"{__name__}.function:FunctionTask"),
            ("text", f"{__name__}.text:TextTask"),
        ],
        subject_list="TASKS",
    )
)
