import json
import shutil
import subprocess
from fractions import Fraction
from pathlib import Path

import pytest

from courseware.explore.printouts import is_printout, read_printout
from courseware.figures.layout import count_leaves
from courseware.files import InputError
from courseware.pruning import pruning_path

ORACLES = Path(__file__).parents[3] / "shared/oracles/rpart"
FIT = """n= 100

node), split, n, loss, yval, (yprob)
      * denotes terminal node

1) root 100 40 1 star (0.60000000 0.40000000)
  2) shop=Unit 4,Unit 7 60 10 1 star (0.83333333 0.16666667)
    4) age< 3.5 50  2 1 star (0.96000000 0.04000000) *
    5) age>=3.5 10  2 2 or 3 (0.20000000 0.80000000) *
  3) shop=Unit 12 40 10 2 or 3 (0.25000000 0.75000000) *
"""
# By pencil: node 2 saves 6 errors with one leaf, and then the root saves 20.
PATH = [(0, 0, 3), (0.06, 0.15, 2), (0.2, 0.5, 1)]


def path_of(content):
    content = content.encode() if isinstance(content, str) else content
    assert is_printout(content)
    return [step[:3] for step in read_printout("fit.txt", content).steps]


@pytest.mark.parametrize(
    "content",
    [
        FIT,
        f"> library(rpart)\n> print(fit)\n{FIT}> printcp(fit)\n  CP nsplit\n1 0.5 0\n> ",
        f"Warning messages:\n1: In f(x) : odd\n2) not a node\n{FIT}",
        "".join(f"## {line}\n" for line in FIT.splitlines()),
        "".join(f"#> {line}\n\n" for line in FIT.splitlines()),
        FIT[FIT.index("1) root") :].rstrip().encode("utf-8-sig"),
        FIT.replace("\n", "\r\n").encode("utf-16"),
        FIT.replace("shop", "café").encode("cp1252"),
        FIT.replace(".", ","),
        FIT.replace("\n", "\r"),
        FIT + FIT,
        *(FIT.replace(" ", space) for space in "\u00a0\u2007\u202f\u3000\t"),
        FIT.replace(" ", "\u00a0").encode("cp1252"),
        *(
            "".join(form.format(line, n) + "\n" for n, line in enumerate(FIT.splitlines()))
            for form in ["#R> {}", "R>{}", "// {}", "## | {}", '[{1}] "{0}"', "12:00:{1} (r) {0}"]
        ),
    ],
)
def test_a_printout_is_read_however_it_was_saved(content):
    assert path_of(content) == PATH


def test_a_sheet_that_mentions_a_root_is_no_printout():
    assert not is_printout(b"cause,n,y\n1) root rot,5,3\n1) root,5,3\n")


def stump(root, yes, no):
    return f"1) root {root}\n 2) a< 1 {yes} *\n 3) a>=1 {no} *\n"


@pytest.mark.parametrize(
    ("text", "measure", "root", "rounded"),
    [
        (FIT, "error rate", "40/100 wrong", False),
        (
            f"node), split, n, deviance\n{FIT}node), split, n, deviance",
            "error rate",
            "40/100 wrong",
            False,
        ),
        # Every row has a weight of 2.
        (
            stump("100 40 a (0.80 0.20)", "80 8 a (0.95 0.05)", "20 8 b (0.20 0.80)"),
            "mean loss",
            "100 rows",
            True,
        ),
        # Missing a b costs 2.
        (
            stump("100 40 a (0.80 0.20)", "80 8 a (0.95 0.05)", "20 4 b (0.20 0.80)"),
            "mean loss",
            "100 rows",
            True,
        ),
        # 1,232 errors printed with digits = 3, and then 1,230 printed in full.
        (
            stump(
                "5000 1230 a (0.754 0.246)", "4000 400 a (0.900 0.100)", "1000 168 b (0.168 0.832)"
            ),
            "error rate",
            "5,000 rows",
            True,
        ),
        (
            stump(
                "5000 1230 a (0.7540000 0.2460000)",
                "4000 400 a (0.9000000 0.1000000)",
                "1000 170 b (0.1700000 0.8300000)",
            ),
            "error rate",
            "1,230/5,000 wrong",
            False,
        ),
        (
            stump(
                "30 20 a (0.33 0.17 0.17 0.17 0.17)",
                "10 0 a (1 0 0 0 0)",
                "20 15 b (0 0.25 0.25 0.25 0.25)",
            ),
            "error rate",
            "20/30 wrong",
            False,
        ),
    ],
)
def test_a_loss_is_called_what_it_is(text, measure, root, rounded):
    pruning = read_printout("fit.txt", text.encode())
    drawn = pruning.sketch().drawing(pruning.splitting(len(pruning.steps) - 1))
    assert (pruning.measure, drawn.root.detail) == (measure, root)
    assert any("rounded" in note for note in pruning.notes) == rounded


def test_names_that_hold_digits_and_spaces_stay_whole():
    pruning = read_printout("fit.txt", FIT.encode())
    root = pruning.sketch().drawing(pruning.splitting(1)).root
    assert root.label == "shop = Unit 4,Unit 7"
    leaves = [(leaf.label, leaf.detail, leaf.cut) for leaf in root.children]
    assert leaves == [("1 star", "10/60 wrong", True), ("2 or 3", "10/40 wrong", False)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FIT[: FIT.index("  3)")], ":9: The tree stops here, but node 3"),
        (FIT.replace("    4)", "..."), ":9: Node 4 should come here, not node 5"),
        (FIT.replace("3.5 50", "3.5 500"), ":7: The children of node 2 have more rows"),
        (FIT.replace("10  2 2 or 3", "10  9 two"), ":7: The children of node 2 have more"),
        (FIT + "    6) a< 1 5 1 x (0.1 0.9) *", ":11: Node 6 comes after the tree has ended"),
        (FIT[: FIT.index("1) root")], "There is no line “1. root”"),
    ],
)
def test_a_damaged_printout_is_refused_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        path_of(text)


def test_no_truncation_passes_for_a_whole_tree():
    for end in range(FIT.index("1) root") + 7, len(FIT) - 1):
        with pytest.raises(InputError):
            path_of(FIT[:end])


@pytest.mark.skipif(not ORACLES.is_dir(), reason="the oracles are not here")
@pytest.mark.parametrize("name", ["chain500", "noisy400", "penguins_sex"])
def test_the_path_is_the_oracles_exact_one(name):
    oracle = json.loads((ORACLES / f"{name}.json").read_text())
    root = oracle["nodes"][0]
    prices = [(Fraction(step["alpha_risk_units"]), step["leaves"]) for step in oracle["exact_path"]]
    pruning = read_printout(name, (ORACLES / f"{name}.print.txt").read_bytes())
    assert [step[:3] for step in pruning.steps] == [
        (float(price / root["n"]), float(price / root["risk"]), leaves) for price, leaves in prices
    ]
    for step, (_, leaves) in enumerate(prices):
        assert count_leaves(pruning.sketch().drawing(pruning.splitting(step)).root) == leaves


R_FITS = """
library(rpart)
fits <- list(
  rpart(Species ~ ., iris, cp = 0, minsplit = 2),
  rpart(Ozone ~ ., airquality, cp = 0, minsplit = 4),
  rpart(Price * 1e6 ~ ., cu.summary, cp = 0),
  rpart(I(-mpg / 1e6) ~ ., mtcars, cp = 0, minsplit = 3),
  rpart(Reliability ~ ., cu.summary, cp = 0, minsplit = 3),
  rpart(factor(paste(carb, "or 1 2")) ~ factor(paste("g", gear, 2)) + wt, mtcars, minsplit = 3),
  rpart(Kyphosis ~ ., kyphosis, parms = list(prior = c(0.65, 0.35)), minsplit = 5),
  rpart(Kyphosis ~ ., kyphosis, parms = list(loss = matrix(c(0, 3, 1, 0), 2)), minsplit = 5),
  rpart(Kyphosis ~ ., kyphosis, weights = Number, minsplit = 5),
  rpart(skips ~ ., solder, method = "poisson"),
  rpart(Kyphosis ~ ., kyphosis, cp = 1))
for (fit in fits) {
  print(fit)
  cat("FRAME", sprintf("%s:%.17g", rownames(fit$frame), fit$frame$dev), "\\nEND\\n")
}
"""


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_fresh_printouts_give_the_path_of_the_fits_own_frame():
    ran = subprocess.run(["Rscript", "-"], input=R_FITS, capture_output=True, text=True)
    if "no package called" in ran.stderr:
        pytest.skip("rpart is not installed")
    fits = ran.stdout.split("END\n")[:-1]
    assert len(fits) == 11
    for text in fits:
        frame = dict(node.split(":") for node in text.split("FRAME")[1].split())
        ids, risks = list(map(int, frame)), list(map(float, frame.values()))
        place = {node: index for index, node in enumerate(ids)}
        true = pruning_path(*([place.get(2 * n + side, -1) for n in ids] for side in (0, 1)), risks)
        found = path_of(text)
        # R rounds to seven figures, which can part a tie, so the trees are compared between prices.
        for step, after in zip(true, [*true[1:], None], strict=True):
            cp = float((step.alpha + after.alpha) / 2 if after else risks[0]) / risks[0]
            assert min(leaves for _, start, leaves in found if start <= cp) == step.leaves
