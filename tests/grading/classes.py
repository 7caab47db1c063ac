"""A seeded class that answers as people do: in many spellings, with slips, guesses and gaps."""

import random

from courseware.course.catalog import Course
from courseware.course.variants import Poser

LESSON = "cost-complexity"
PRICES = ("price-1", "price-2", "price-3")


def rows(count, *, own_variants=False, seed=0):
    """Each learner's name and prediction, and their answers as text."""
    poser, rng = Poser(Course().lesson(LESSON)), random.Random(seed)
    for number in range(count):
        learner = f"learner-{number:06}"
        problem = poser.pose(learner if own_variants else None)
        trees, skill = problem.value("subtrees").rows, rng.betavariate(4, 1.3)
        answers = {
            id: _price(rng, trees[step], trees[step + 1], rng.random() < skill ** (2 - step / 2))
            for step, id in enumerate(PRICES)
        }
        key = problem.questions["grid"].key
        answers["grid"] = [
            name if rng.random() < skill**0.4 else rng.choice(trees).name for name in key
        ]
        yield learner, rng.choice(["2", "3", "4", "4", "every-size", "endless"]), answers


def _price(rng, big, small, right):
    before, after = float(big["error"]), float(small["error"])
    many, few = int(big["leaves"]), int(small["leaves"])
    added = after - before
    value = added / (many - few)
    if right and rng.random() < 0.15:
        return rng.choice([f"({after} - {before}) / {many - few}", f"{added:.3f}/{many - few}"])
    if not right:
        if rng.random() < 0.1:
            return rng.choice(["", "", "?", "about 0.01"])
        slips = [added, added, added / many, added / few, -value, value * 100, after / few]
        value = rng.choice([*slips, value * rng.uniform(0.2, 3), value * rng.uniform(0.2, 3)])
    text = f"{value:.{rng.choice([3, 4, 4, 5, 6])}f}"
    return rng.choice([text] * 8 + [text.replace(".", ","), text.lstrip("0")])


def write_files(folder, count, *, deals=False, **options):
    poser = Poser(Course().lesson(LESSON))
    folder.mkdir(parents=True, exist_ok=True)
    for learner, prediction, answers in rows(count, **options):
        lines = [f'lesson = "{LESSON}"', f'learner = "{learner}"', f'prediction = "{prediction}"']
        lines += [f'deal = "{poser.dealer.deal(poser.pose(learner))}"'] if deals else []
        lines += ["", "[answers]", *(f"{id} = {_toml(raw)}" for id, raw in answers.items())]
        (folder / f"{learner}.toml").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder


def _toml(raw):
    bare = isinstance(raw, str) and raw.startswith("0.") and raw[2:].isdigit()
    return raw if bare else repr(raw).replace("'", '"')
