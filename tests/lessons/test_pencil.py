"""The three pencil lessons, as written and in variants, against sums done apart from the engine."""

from collections import Counter
from fractions import Fraction as F
from itertools import groupby, pairwise, product

import pytest

from courseware.authoring.checking import check_file
from courseware.course.catalog import BUNDLED
from courseware.figures.text import as_text
from courseware.view.handout import handout, shown_fixtures
from tests.lessons.pencil import CP, FIT, LESSONS, LINKS, poser, variants


def keys(problem):
    return {id: question.key for id, question in problem.questions.items()}


def cells(problem, fixture):
    """A fixture's table as the learner sees it."""
    return problem.value(fixture).draw().table.rows


AUTHORED = {
    FIT: {
        "gap": 28,
        "fit": "overfit",
        "cause": "variance",
        "fits": ("underfit", "overfit", "good"),
        "best-depth": "6",
        "best-gap": 7,
        "small-gap": "overfitting",
        "evidence": "both-scores",
        "variance": F("0.23"),
        "remedy": "simpler",
        "greedy": "falls-or-stays",
        "stop-early": "1",
        "prune-later": "4",
        "pipeline": ("split", "grow", "sequence", "cross-validate", "ensemble", "score"),
    },
    LINKS: {
        "alpha": F("0.03"),
        "meaning": "cut",
        "alpha-a": F("0.03"),
        "alpha-b": F("0.03"),
        "alpha-c": 0,
        "goes-first": "C",
        "goes-next": {"A", "B"},
        "price-g": F("0.05"),
        "price-f": F("0.04"),
        "price-e": F("0.03"),
        "price-root": F("0.07"),
        "first-cut": "E",
        "root-again": F("0.11"),
        "second-cut": "F",
        "root-last": F("0.18"),
        "size-missed": "4",
        "passed-over": "T2",
        "price-zero": "large-variable",
        "price-huge": "small-biased",
        "threshold": F("0.865"),
        "chosen": "Y",
    },
    CP: {
        "root-errors": 60,
        "drop": F("0.75"),
        "cp": F("0.25"),
        "survives": "yes",
        "alpha": F("0.075"),
        "missing-cp": F("0.035"),
        "least": "5",
        "limit": F("0.576"),
        "one-se-tree": "3",
        "fold-rows": 450,
        "fold-tree": "other-folds",
        "carried": "price",
        "ccp-alpha": F("0.0432"),
        "transfer": "tune",
    },
}


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_keys_as_written(lesson):
    assert keys(poser(lesson).authored) == AUTHORED[lesson]


@pytest.mark.parametrize("lesson", LESSONS)
def test_check_finds_no_fault(lesson):
    assert check_file(BUNDLED / f"{lesson}.toml", variants=30) == []


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_exercise_has_a_question_and_then_the_answer(lesson):
    for exercise in poser(lesson).lesson.exercises:
        assert [hint.answer for hint in exercise.hints] == [False, True]


# Variants, worked out from the figures alone.


def test_fit_variants():
    for problem in variants(FIT):
        key = keys(problem)
        one, models, depths = (
            {name: [int(cell[:-1]) for cell in row] for name, *row in cells(problem, fixture)}
            for fixture in ("one_model", "models", "depths")
        )
        kinds = []
        for train, validation in [*one.values(), *models.values()]:
            gap = train - validation
            assert 0 < gap <= 4 or gap >= 15, "no close calls"
            assert validation >= 90 or validation <= 82
            kinds.append("overfit" if gap > 4 else "good" if validation >= 90 else "underfit")
        assert (key["fit"], *key["fits"]) == tuple(kinds)
        assert key["gap"] == one["Tree"][0] - one["Tree"][1]

        best, second, *_, worst = sorted(depths, key=lambda depth: -depths[depth][1])
        gaps = {depth: train - validation for depth, (train, validation) in depths.items()}
        assert depths[best][1] > depths[second][1]
        assert (key["best-depth"], key["best-gap"]) == (best, gaps[best])
        assert problem.prediction.key == best
        # What the prompts and the verdict say of the table.
        assert all(a[0] < b[0] for a, b in pairwise(depths.values()))
        assert gaps["3"] <= 3
        assert best not in ("1", "3")
        assert worst == "1"
        assert gaps.pop("1") < min(gaps.values())

        mse, bias, noise = (F(value) for _, value in cells(problem, "budget"))
        assert key["variance"] == mse - bias - noise
        assert max(bias, key["variance"]) > mse / 2
        assert key["remedy"] == ("richer" if bias > mse / 2 else "simpler")


def prunings(nodes, name="root"):
    """Every subtree, as the set of its leaves."""
    below = [prunings(nodes, child) for child in nodes[name]["children"]]
    return [{name}, *(left | right for left, right in product(*below))] if below else [{name}]


def kept(nodes, alpha):
    def cost(leaves):
        errors = sum(nodes[leaf]["errors"] for leaf in leaves)
        return F(errors, nodes["root"]["cases"]) + alpha * len(leaves), len(leaves)

    return min(prunings(nodes), key=cost)


def test_the_cuts_are_those_of_a_search_through_every_subtree():
    tiny = F(1, 10**6)
    for problem in variants(LINKS):
        key = keys(problem)
        nodes = {node["name"]: node for node in shown_fixtures(problem)["tree"]["nodes"]}
        walk = [kept(nodes, F(errors, nodes["root"]["cases"])) for errors in range(30)]
        whole, first, second, last = (leaves for leaves, _ in groupby(walk))
        assert (len(whole), last) == (5, {"root"})
        assert (first - whole, second - first) == ({key["first-cut"]}, {key["second-cut"]})
        assert {int(key["size-missed"]), len(first), len(second)} == {2, 3, 4}
        for alpha, before, after in [
            (key[f"price-{key['first-cut'].lower()}"], whole, first),
            (key["root-last"], second, last),
        ]:
            assert (kept(nodes, alpha - tiny), kept(nodes, alpha)) == (before, after)
        for task, leaves in [("price-root", whole), ("root-again", first)]:
            saved = nodes["root"]["errors"] - sum(nodes[leaf]["errors"] for leaf in leaves)
            assert key[task] * nodes["root"]["cases"] * (len(leaves) - 1) == saved
        assert key["price-root"] < key["root-again"] < key["root-last"]


def test_weakest_link_tables():
    for problem in variants(LINKS):
        key = keys(problem)
        prices = {
            name: (F(high) - F(low)) / (int(leaves) - 1)
            for name, high, low, leaves in [*cells(problem, "one_link"), *cells(problem, "rivals")]
        }
        assert key["alpha"] == prices.pop("t")
        assert key["meaning"] == ("cut" if problem.value("trial") > key["alpha"] else "kept")
        assert [key[f"alpha-{name.lower()}"] for name in "ABC"] == [prices[n] for n in "ABC"]
        free, one, other, last = sorted(prices, key=prices.get)
        assert 0 == prices[free] < prices[one] == prices[other] < prices[last]
        assert (key["goes-first"], key["goes-next"]) == (free, {one, other})

        rows = [(name, int(size), F(error)) for name, size, error in cells(problem, "subtrees")]
        winners = {min(rows, key=lambda r: r[2] + F(a, 2000) * r[1])[0] for a in range(200)}
        assert {name for name, *_ in rows} - winners == {key["passed-over"]}
        assert rows[0][2] < rows[1][2]
        assert rows[-1][1] == 1

        menu = [(int(size), F(accuracy), name) for name, size, accuracy in cells(problem, "menu")]
        line = max(accuracy for _, accuracy, _ in menu) - problem.value("band")
        assert key["threshold"] == line
        assert line not in [accuracy for _, accuracy, _ in menu]
        assert key["chosen"] == min(row for row in menu if row[1] > line)[2]


def test_cp_variants():
    for problem in variants(CP):
        key = keys(problem)
        fruit, oranges, leaves, errors = (int(value) for _, value in cells(problem, "crate"))
        wrong = min(oranges, fruit - oranges)
        assert key["root-errors"] == wrong
        assert key["drop"] == 1 - F(errors, wrong) == key["cp"] * (leaves - 1)
        assert key["alpha"] == F(wrong - errors, fruit * (leaves - 1))
        price = problem.value("setting") * wrong
        assert key["survives"] == ("yes" if errors + price * leaves < wrong + price else "no")

        table = cells(problem, "table")
        at = [row[0] for row in table].index("?")
        rows = [[F(cell) for cell in row[1:]] for row in table]
        assert key["missing-cp"] == (rows[at][1] - rows[at + 1][1]) / (
            rows[at + 1][0] - rows[at][0]
        )
        best, second, *_ = sorted(rows, key=lambda row: row[2])
        assert best[2] < second[2]
        assert (F(key["least"]), key["limit"]) == (best[0], best[2] + best[3])
        assert F(key["one-se-tree"]) == next(row[0] for row in rows if row[2] < key["limit"]) > 0


def test_the_impurity_price_is_scikit_learns():
    trees = pytest.importorskip("sklearn.tree")
    for problem in [poser(CP).authored, *variants(CP)[:10]]:
        _, *children = [(int(size), int(wrong)) for _, size, wrong, _ in cells(problem, "impurity")]
        x = [[side] for side, (size, _) in enumerate(children) for _ in range(size)]
        y = [row < wrong for size, wrong in children for row in range(size)]
        path = trees.DecisionTreeClassifier().cost_complexity_pruning_path(x, y)
        assert path.ccp_alphas[-1] == pytest.approx(float(keys(problem)["ccp-alpha"]))
        assert all(2 * wrong < size for size, wrong in children), "every node predicts apple"


@pytest.mark.parametrize(
    ("lesson", "tasks"),
    [
        (FIT, "fit cause best-depth remedy"),
        (LINKS, "meaning goes-first goes-next first-cut second-cut size-missed passed-over chosen"),
        (CP, "survives least one-se-tree"),
    ],
)
def test_a_choice_about_numbers_cannot_be_copied(lesson, tasks):
    for task in tasks.split():
        answers = Counter(problem.questions[task].key for problem in variants(lesson))
        assert max(answers.values()) <= 0.8 * answers.total(), task


@pytest.mark.parametrize("lesson", LESSONS)
def test_no_right_option_keeps_its_place(lesson):
    for task in poser(lesson).lesson.tasks:
        if task.kind == "choice":
            questions = [problem.questions[task.id] for problem in variants(lesson)]
            assert len({list(each.options).index(each.key) for each in questions}) > 1, task.id


@pytest.mark.parametrize("lesson", LESSONS)
def test_variants_are_easy_with_a_pencil_and_quick_to_draw(lesson):
    for problem in variants(lesson):
        numbers = [key for key in keys(problem).values() if isinstance(key, F)]
        assert all((key * 10_000).denominator == 1 for key in numbers), problem.variant
    rounds = [max(problem.redraws.values(), default=0) for problem in variants(lesson)]
    assert sum(rounds) < len(rounds)


GOLDEN = {
    (FIT, "Ada"): "4 10 0.25",
    (FIT, "2"): "4 10 0.38",
    (FIT, "Zoë Ng"): "30 14 0.02",
    (LINKS, "Ada"): "0.02 0 0.025 0.015 0.01 0.1 0.03 0.055 0.07 0.08 0.825",
    (LINKS, "2"): "0.055 0.03 0 0.04 0.08 0.07 0.05 0.085 0.12 0.17 0.805",
    (LINKS, "Zoë Ng"): "0.045 0.025 0.025 0.035 0.04 0.08 0.095 0.085 0.1 0.11 0.91",
    (CP, "Ada"): "200 0.7 0.175 0.07 0.05 0.908 640 0.0128",
    (CP, "2"): "120 0.45 0.15 0.045 0.03 0.872 475 0.0192",
    (CP, "Zoë Ng"): "160 0.6 0.3 0.12 0.045 0.703 950 0.0192",
}


@pytest.mark.parametrize(("lesson", "variant"), GOLDEN)
def test_a_variant_never_changes(lesson, variant):
    problem = poser(lesson).pose(variant)
    numbers = [q.write(q.key) for q in problem.questions.values() if q.task.kind == "number"]
    assert " ".join(numbers) == GOLDEN[lesson, variant]


def test_the_tree_collapses_on_screen_and_never_on_paper():
    problem = poser(LINKS).authored
    reveals = [r for e in problem.lesson.exercises for r in e.reveals if r.replaces]
    *cuts, by_price = (problem.figures(reveal.show)[-1] for reveal in reveals)
    drawn = [as_text(each) for each in (*cuts, by_price.frames[-1])]
    assert [[name for name in ("root", "E", "F", "G") if f"{name}: " in t] for t in drawn] == [
        ["root", "E", "F"],
        ["root", "E", "F"],
        ["root"],
    ]
    assert ["✂ E" in drawn[0], "✂ F" in drawn[0], "✂ F" in drawn[1]] == [True, False, True]
    assert not any(
        "✂" in as_text(figure) for part in handout(problem).exercises for figure in part.figures
    )
