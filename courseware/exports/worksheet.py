"""A page to print, with a sheet for each variant. Nothing in it tells which answer is right."""

from collections.abc import Iterator, Sequence

from courseware.exports.asks import Ask, Number, Pick, marks
from courseware.exports.job import Job
from courseware.exports.losses import note_still
from courseware.exports.markup import Exhibit
from courseware.exports.pages import figures, heading, page, prompt, section, title
from courseware.exports.paper import Paper, describe
from courseware.figures.svg.shapes import escaped

LINES = '<div class="line"></div>' * 3
SHORT = 12  # Options this short share a line.


def export(job: Job) -> bytes:
    note_still(job)
    job.note(
        "The hints are left off the sheet. --key FILE writes them.",
        job.exercises(lambda exercise: exercise.hints),
    )
    return page(job.lesson.title, job.each(lambda problem: "".join(_sheet(describe(problem)))))


def _sheet(paper: Paper) -> Iterator[str]:
    yield heading(paper, "Worksheet")
    yield '<p class="name">Name <span class="line"></span></p>'
    seen: set[Exhibit] = set()
    for number, part in enumerate(paper.parts):
        # What the part before had is still near. Anything older is printed again.
        seen &= {*paper.parts[number - 1].exhibits} if number else set()
        blocks = figures(part.exhibits, seen)
        if not number:  # The brief comes before the prediction's heading.
            yield part.intro + "".join(blocks)
            blocks = []
        for ask in part.asks:
            worth = f'<span class="marks">{_worth(ask) if number else "not scored"}</span>'
            task = f'<div class="task">{worth}{prompt(ask.id, ask.prompt)}{_form(ask)}</div>'
            blocks += [*figures(ask.exhibits, seen), task]
        yield section(title(number, part) + (part.intro if number else ""), blocks)


def _worth(ask: Ask) -> str:
    task = ask.question.task
    if not task.graded:
        return "not scored"
    return marks(ask.weight) + ("" if task.required else ", optional")


def _form(ask: Ask) -> str:
    match ask.outline:
        case []:
            return LINES
        case [Number() as number]:
            return f'<p class="number"><span class="box"></span> {escaped(number.form)}</p>'
        case [Pick(label="") as pick] if pick.several:
            told = "all that" in ask.prompt
            return _list(pick, "square", "" if told else "Mark all that apply.")
        case [Pick(label="") as pick]:
            return _list(pick, "round", "")
        case [Pick() as pick, *_] if ask.question.task.kind == "ordering":
            return _list(pick, "place", f"Number these from 1 to {len(pick.options)}.")
    return _grid([part for part in ask.outline if isinstance(part, Pick)])


def _list(pick: Pick, box: str, how: str) -> str:
    """Options go by their texts alone, since an author's id may hint at the answer."""
    short = " short" if max(map(len, pick.options.values())) <= SHORT else ""
    items = (f'<li><i class="{box}"></i>{escaped(text)}</li>' for text in pick.options.values())
    rule = how and f'<p class="note">{how}</p>'
    return f'{rule}<ul class="options{short}">{"".join(items)}</ul>'


def _grid(picks: Sequence[Pick]) -> str:
    head = "".join(f'<th scope="col">{escaped(pick.label)}</th>' for pick in picks)
    cells = '<td><i class="round"></i></td>' * len(picks)
    rows = "".join(
        f'<tr><th scope="row">{escaped(text)}</th>{cells}</tr>'
        for text in picks[0].options.values()
    )
    return (
        '<p class="note">Mark one in each column.</p>'
        f'<table class="grid"><thead><tr><td></td>{head}</tr></thead><tbody>{rows}</tbody></table>'
    )
