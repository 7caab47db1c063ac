"""`--cp`, `--min-leaf` and missing values, beside the real rpart."""

import json
import shutil
import subprocess

import pytest

from courseware.cli import main

pytestmark = pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")

SCRIPT = """library(rpart); library(MASS)
keep <- function(name, d, target) {
  names(d)[names(d) == target] <- "y"
  write.csv(d, paste0(name, ".csv"), row.names = FALSE)
  fit <- rpart(y ~ ., d)
  writeLines(capture.output(print(fit)), paste0(name, ".txt"))
  writeLines(capture.output(printcp(fit)), paste0(name, ".cp"))
}
sets <- list(kyphosis = "Kyphosis", iris = "Species", Pima.tr = "type", fgl = "type",
  Boston = "medv", quine = "Days", quakes = "mag", Pima.tr2 = "type")
for (name in names(sets)) keep(name, get(name), sets[[name]])
set.seed(88); n <- sample(c(100, 300, 1000), 1)
d <- data.frame(matrix(round(rnorm(n * 4), 3), n)); d$g <- sample(letters[1:4], n, TRUE)
d$y <- cut(d$X1 * d$X2 + d$X3 + (d$g == "a") + rnorm(n), c(-Inf, -0.7, 0.7, Inf), letters[1:3])
keep("deep", d, "y")
"""
DEFAULTS = ["--target=y", "--cp=0.01", "--min-size=20", "--min-leaf=7", "--holdout=0"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rpart")
    subprocess.run(["Rscript", "-"], input=SCRIPT, text=True, cwd=folder, check=True, timeout=120)
    return folder


def explored(capsys, file, *options):
    assert main(["explore", str(file), *options, "--format", "json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(
    "name", ["kyphosis", "iris", "Pima.tr", "fgl", "Boston", "quine", "quakes", "deep"]
)
def test_the_default_tree_is_reproduced_from_its_data(name, folder, capsys):
    ours = explored(capsys, folder / f"{name}.csv", *DEFAULTS)
    for theirs in (explored(capsys, folder / f"{name}.{kind}") for kind in ("txt", "cp")):
        for mine, its in zip(ours["path"], theirs["path"], strict=True):
            assert mine["leaves"] == its["leaves"]
            assert mine["training_error"] == pytest.approx(its["training_error"], rel=2e-4)
    assert [x["cp"] for x in ours["path"]] == pytest.approx([x["cp"] for x in theirs["path"]], 2e-4)
    shortcut = "stops at 3 leaves, though the best tree at this cp has 13"
    assert (shortcut in " ".join(ours["notes"])) == (name == "deep")


def test_every_row_that_rpart_keeps_is_kept(folder, capsys):
    ours, theirs = folder / "Pima.tr2.csv", explored(capsys, folder / "Pima.tr2.txt")
    assert (
        explored(capsys, ours, *DEFAULTS)["rows"]["training"] == theirs["rows"]["training"] == 300
    )
    assert explored(capsys, ours, *DEFAULTS, "--complete-rows")["rows"]["left_out"] == 100
