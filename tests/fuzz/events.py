"""A target for the server's events, sent to a server of its own on loopback."""

import json
from contextlib import ExitStack
from functools import cache

from courseware.grading.writing import key_answers
from courseware.web import guards
from tests.fuzz.mutation import mutate
from tests.samples import pose
from tests.web.serving import COURSE, serving

SERVERS = ExitStack()  # Its thread ends with the process.
ODD = [None, True, -1, 10**30, 0.5, "", [], {}, [[]], [None], {"": {}}, "\ud800", "x" * 5000]


@cache
def _server():
    guards.EACH_SECOND = 100_000
    return SERVERS.enter_context(serving())


@cache
def _lessons():
    lessons = (each for each in COURSE.contents[0] if not each.slow)
    return {each.id: (each, key_answers(pose(each.document.text))) for each in lessons}


def _event(rng, lesson, keys):
    tasks = [task.id for task in rng.choice(lesson.exercises).tasks]
    answers = {id: keys.get(id, "") if rng.random() < 0.7 else "0.5" for id in tasks}
    options = [each.id for each in lesson.prediction.options] if lesson.prediction else []
    stage = rng.choice(["brief", "work", "verdict", "gate", "carry"])
    return rng.choice(
        [
            {"kind": "predict", "option": rng.choice(options or ["1"])},
            {"kind": "visit", "stage": stage, "task": rng.choice(tasks)},
            *({"kind": kind, "answers": answers} for kind in ("draft", "check", "check")),
            {"kind": "hint", "task": rng.choice(tasks), "rung": rng.randrange(3)},
            {"kind": "carry", "text": "So."},
            {"kind": "restart" if rng.random() < 0.1 else "check"},
        ]
    )


def events(rng, _):
    lesson, keys = _lessons()[rng.choice(list(_lessons()))]
    event, damage = _event(rng, lesson, keys), rng.random()
    part = event.get("answers") or event
    name = rng.choice(list(part))
    if damage < 0.2:
        part[name] = rng.choice(ODD)
    elif damage < 0.6 and isinstance(part[name], str):
        part[name] = mutate(rng, part[name])
    body = mutate(rng, json.dumps(event)) if damage > 0.85 else json.dumps(event)

    def run():
        answer = _server().ask(f"/api/lessons/{lesson.id}", body.encode(errors="surrogatepass"))
        assert answer.status in (200, 400, 409, 413, 422), answer.text
        assert "stage" in answer.json or "error" in answer.json
        # Whatever was kept must still be drawn.
        assert _server().ask(f"/lessons/{lesson.id}/work").status < 500

    return (lesson.id, body), run
