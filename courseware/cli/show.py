"""`courseware show`: a lesson's problems, without the UI and without keys."""

import json
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from textwrap import fill, indent
from typing import Any

from courseware.cli import PASSED
from courseware.cli.common import add_format, add_lesson, posed
from courseware.course.handout import sections, shown_fixtures, still_figures
from courseware.course.problem import Problem
from courseware.course.tasks.base import Question
from courseware.figures import Figure, Table
from courseware.files.writing import printable
from courseware.grading.writing import how_to_answer

WIDTH = 78
BOLD = re.compile(r"(?<![\w)\]])\*\*(\S.*?)(?<=\S)\*\*", re.DOTALL)  # And not the power in a**b.


def arguments(parser: ArgumentParser) -> None:
    add_lesson(parser)
    add_format(parser)


def run(args: Namespace) -> int:
    problem = posed(args)
    if args.format == "json":
        print(json.dumps(_data(problem), indent=2))
    else:
        lines = "\n\n".join(filter(None, _blocks(problem))).split("\n")
        print("\n".join(map(printable, lines)))
    return PASSED


def _data(problem: Problem) -> dict[str, Any]:
    def tables(figures: list[Figure]) -> list[dict[str, Any]]:
        return [figure.table._asdict() for figure in figures]

    lesson, parts = problem.lesson, sections(problem)
    return {
        "lesson": lesson.id,
        "title": lesson.title,
        "variant": problem.variant,
        "brief": problem.text(lesson.brief),
        "prediction": problem.prediction.describe(),
        "fixtures": shown_fixtures(problem),
        "exercises": [
            {
                "title": part.title,
                "intro": part.intro,
                "tables": tables(part.figures),
                "tasks": [item.question.id for item in part.items],
            }
            for part in parts
        ],
        "tasks": [
            item.question.describe() | {"tables": tables(item.figures)}
            for part in parts
            for item in part.items
        ],
    }


def _blocks(problem: Problem) -> Iterator[str]:
    from courseware.figures.text import as_text

    printed: list[Figure] = []

    def pictures(figures: list[Figure]) -> Iterator[str]:
        for figure in figures:
            if figure in printed:
                yield f"See “{figure.title}”, above." if figure.title else ""
            else:
                printed.append(figure)
                yield as_text(figure, WIDTH)
                if not isinstance(figure, Table):
                    yield as_text(figure.table._replace(title="", note=""), WIDTH)

    lesson = problem.lesson
    yield _heading(lesson.title + (f" (variant {problem.variant})" if problem.variant else ""), "=")
    yield _prose(problem.text(lesson.brief))
    opening = still_figures(problem, [*lesson.show, *lesson.prediction.show])
    yield from pictures([each for at, each in enumerate(opening) if each not in opening[:at]])
    yield _heading("Predict first", "-")
    yield _question(problem.prediction)
    for part in sections(problem):
        yield _heading(part.title, "-")
        yield _prose(part.intro)
        yield from pictures(part.figures)
        for item in part.items:
            yield from pictures(item.figures)
            yield _question(item.question)


def _heading(text: str, rule: str) -> str:
    return f"{text}\n{rule * min(len(text), WIDTH)}"


def _fill(text: str, width: int, hanging: str = "") -> str:
    """An id such as cross-validate is to be copied, so it is not broken at its hyphen."""
    return fill(text, width, subsequent_indent=hanging, break_on_hyphens=False)


def _prose(markdown: str) -> str:
    """Plain paragraphs are wrapped afresh; lists, quotes and code keep their lines."""
    if "```" not in markdown:
        markdown = BOLD.sub(r"\1", markdown)
    return "\n\n".join(
        part
        if any(
            line.startswith(("- ", "* ", ">", "|", "1.", "```", "  ")) for line in part.split("\n")
        )
        else _fill(part, WIDTH)
        for part in markdown.split("\n\n")
    )


def _question(question: Question[Any]) -> str:
    task = question.describe()
    offered = task.get("options", ())
    worded = any(option["id"] != option["text"] for option in offered)
    options = [f"({option['id']}) {option['text']}" for option in offered if worded]
    details = (_fill(line, WIDTH - 4, "  ") for line in [*options, how_to_answer(task)])
    prompt = _fill(f"[{task['id']}] {task['prompt']}", WIDTH, "    ")
    return "\n".join([prompt, *(indent(line, "    ") for line in details)])
