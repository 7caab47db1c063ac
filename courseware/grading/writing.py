"""Write an answer file."""

from collections.abc import Mapping
from typing import Any

from courseware.course.deals import Deal, Dealer
from courseware.course.problem import Problem
from courseware.course.tasks.base import Question, Raw
from courseware.files.writing import printable, toml_string
from courseware.grading.results import Account


def key_answers(problem: Problem) -> dict[str, Raw]:
    return {id: question.write(question.key) for id, question in problem.questions.items()}


def answer_file(
    problem: Problem,
    answers: Mapping[str, Raw],
    prediction: str = "",
    takeaway: str = "",
    *,
    deal: Deal | None = None,
    account: Account | None = None,
) -> str:
    """`deal` is that of the answers, if they were given on other numbers than the problem's."""
    lines = [f"lesson = {toml_string(problem.lesson.id)}"]
    if problem.variant is not None:
        lines.append(f"variant = {toml_string(problem.variant)}")
    lines += [
        '# learner = "Your name"',
        "",
        "# This says which numbers you were dealt. Leave it as it is.",
        f'deal = "{deal or Dealer(problem.lesson).deal(problem)}"',
    ]
    if account:
        told = (f"{name} = {str(value).lower()}" for name, value in account._asdict().items())
        lines.append(f"account = {{ {', '.join(told)} }}")
    lines.append("")
    if problem.prediction:
        lines += [*_comments(problem.prediction), f"prediction = {toml_string(prediction)}"]
    lines += [f"takeaway = {toml_string(takeaway)}", "", "[answers]"]
    for id, question in problem.questions.items():
        raw = answers.get(id) or question.blank()
        value = (
            toml_string(raw) if isinstance(raw, str) else f"[{', '.join(map(toml_string, raw))}]"
        )
        lines += [*_comments(question), f"{id} = {value}", ""]
    return "\n".join(lines)


def _comments(question: Question[Any]) -> list[str]:
    texts = question.prompt, question.form.instructions
    return [f"# {printable(' '.join(text.split()))}" for text in texts]
