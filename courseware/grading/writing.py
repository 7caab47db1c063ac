"""Write an answer file."""

from collections.abc import Mapping
from typing import Any

from courseware.course.problem import Problem
from courseware.course.tasks.base import Question, Raw
from courseware.course.values import listed
from courseware.files.writing import printable, toml_string


def key_answers(problem: Problem) -> dict[str, Raw]:
    return {id: question.write(question.key) for id, question in problem.questions.items()}


def answer_file(
    problem: Problem, answers: Mapping[str, Raw], prediction: str = "", takeaway: str = ""
) -> str:
    lines = [f"lesson = {toml_string(problem.lesson.id)}"]
    if problem.variant is not None:
        lines.append(f"variant = {toml_string(problem.variant)}")
    lines += [
        '# learner = "Your name"',
        "",
        *_comments(problem.prediction),
        f"prediction = {toml_string(prediction)}",
        f"takeaway = {toml_string(takeaway)}",
        "",
        "[answers]",
    ]
    for id, question in problem.questions.items():
        raw = answers.get(id) or question.blank()
        value = (
            toml_string(raw) if isinstance(raw, str) else f"[{', '.join(map(toml_string, raw))}]"
        )
        lines += [*_comments(question), f"{id} = {value}", ""]
    return "\n".join(lines)


def how_to_answer(task: Mapping[str, Any]) -> str:
    """One line on the form of an answer, from a question's description."""
    options = listed((option["id"] for option in task.get("options", ())), "or")
    match task["kind"]:
        case "number":
            unit = f", in {task['unit']}" if task["unit"] else ""
            close = "exact" if task["tolerance"] == "0" else f"within {task['tolerance']}"
            return f"A number or arithmetic{unit}, {close}."
        case "choice":
            return f"One of {options}."
        case "several":
            return f"A list of all that apply, from {options}."
        case "ordering":
            return f"A list, in order, of {listed(option['id'] for option in task['options'])}."
        case "grid":
            return f"A list with {options} for each of: {'; '.join(task['columns'])}."
    return "Your own words. They are kept, and not marked."


def _comments(question: Question[Any]) -> list[str]:
    task = question.describe()
    return [
        f"# {printable(' '.join(text.split()))}" for text in (task["prompt"], how_to_answer(task))
    ]
