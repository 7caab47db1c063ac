"""The worked key: a page for the instructor, with a sheet for each variant."""

from collections.abc import Iterator
from typing import Any

from courseware.course.fields import Expression, Paragraph
from courseware.course.handout import still_figures
from courseware.course.tasks.base import Question
from courseware.course.tasks.choice import ChoiceQuestion
from courseware.course.tasks.options import OptionQuestion
from courseware.course.values import listed
from courseware.exports.asks import Ask, Number
from courseware.exports.job import Job
from courseware.exports.markup import exhibit, paragraphs, prose
from courseware.exports.pages import figures, heading, page, prompt, section, title
from courseware.exports.paper import Paper, describe
from courseware.figures.svg.shapes import escaped


def worked_key(job: Job) -> bytes:
    sheets = job.each(lambda problem: "".join(_sheet(describe(problem))))
    return page(f"Key: {job.lesson.title}", sheets)


def _sheet(paper: Paper) -> Iterator[str]:
    problem, lesson = paper.problem, paper.problem.lesson
    seen = {shown for part in paper.parts for shown in part.exhibits}  # They are on the worksheet.

    def told(start: str, text: list[Paragraph], show: list[Expression]) -> str:
        shown = figures(map(exhibit, still_figures(problem, show)), seen)
        return section(start + prose(problem.text(text)), shown)

    yield heading(paper, "Worked key")
    for number, part in enumerate(paper.parts):
        tasks = [
            f'<div class="task">{prompt(a.id, a.prompt)}{_solution(a)}</div>' for a in part.asks
        ]
        yield section(title(number, part), tasks)
        if exercise := part.exercise:
            for rung in exercise.hints:
                if hint := prose(problem.text(rung.question)):
                    yield f'<div class="aside"><h3>Hint</h3>{hint}</div>'
            for reveal in exercise.reveals:
                name = escaped(problem.text(reveal.title))
                yield told(f"<h3>{name}</h3>", reveal.text, reveal.show)
    if lesson.verdict or lesson.verdict_show:
        yield told("<h2>Verdict</h2>", lesson.verdict, lesson.verdict_show)
    if carry := prose(problem.text(lesson.carry)):
        yield f'<div class="aside"><h3>Takeaway</h3>{carry}</div>'


def _solution(ask: Ask) -> str:
    question = ask.question
    working = f'<div class="working">{paragraphs(*question.working())}</div>'
    if not ask.parts:
        return working + '<p class="note">Not marked.</p>'
    answer, notes = question.echo(question.key), []
    if isinstance(question, ChoiceQuestion):
        answer = listed(map(question.echo, question.right), "or")
    if isinstance(question, OptionQuestion):
        # The sheet has only the texts, and a class sheet takes ids for a list.
        written = question.write(question.key)
        ids = [written] if isinstance(written, str) else list(written)
        if not isinstance(question, ChoiceQuestion):
            answer = "; ".join(question.options[id] for id in ids)
        if any(question.options[id] != id for id in ids):
            notes.append(f"In a class sheet: {', '.join(ids)}.")
    if isinstance(number := ask.parts[0], Number) and number.tolerance:
        answer += f", {number._replace(unit='').form}"
    notes += _other_cases(ask)
    remarks = "".join(f'<p class="note">{escaped(note)}</p>' for note in notes)
    return f'{working}<p class="answer">{escaped(answer)}</p>{remarks}'


def _other_cases(ask: Ask) -> list[str]:
    """The key under each right answer to the earlier choices that turn out to change it."""
    questions = ask.question.scope.problem.questions
    ids = list(dict.fromkeys(id for case in ask.cases for id in case.scope.problem.chosen))

    def picks(case: Question[Any], among: list[str]) -> tuple[str, ...]:
        chosen = case.scope.problem.chosen
        return tuple(f"{id} is {chosen.get(id, questions[id].key)}" for id in among)

    for id in list(ids):
        others = [other for other in ids if other != id]
        outcomes = {(picks(case, others), case.key) for case in ask.cases}
        if len(outcomes) == len({made for made, _ in outcomes}):
            ids = others
    lines = (f"If {listed(picks(case, ids))}: {case.echo(case.key)}." for case in ask.cases)
    return list(dict.fromkeys(lines)) if ids else []
