"""The kinds of task. A new kind is one module and one line here."""

from courseware.course.fields import Kinds

TASKS = Kinds(
    __name__,
    {
        "number": "number.NumberTask",
        "choice": "choice.ChoiceTask",
        "several": "several.SeveralTask",
        "ordering": "ordering.OrderingTask",
        "grid": "grid.GridTask",
        "text": "text.TextTask",
    },
)
