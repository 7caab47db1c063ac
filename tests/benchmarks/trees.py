"""The tree engine beside scikit-learn and rpart, on one thread.

python -m tests.benchmarks.trees [one] [cv] [rpart] [ensembles] [study] [alpha] [large]
"""

import os

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import shutil
import subprocess
import sys
import tempfile
import time

import numpy as np
from sklearn import datasets
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from courseware import trees
from courseware.subject.labs.data import penguins
from tests.benchmarks.timing import process, race, report
from tests.trees.samples import chain, mixed, noisy

RPART = """
library(rpart); a <- commandArgs(TRUE); d <- read.csv(a[1], header = FALSE)
names(d)[ncol(d)] <- "y"; if (a[2] == "class") d$y <- factor(d$y)
control <- rpart.control(cp = 0, minsplit = 2, minbucket = 1, xval = 10, maxcompete = 0,
                         maxsurrogate = 0)
once <- function() rpart(y ~ ., d, method = a[2], control = control)
cpu <- function() sum(proc.time()[1:2])
turns <- file("stdin", "r")
while (length(readLines(turns, 1))) {
  start <- cpu(); runs <- 0
  while (cpu() - start < 0.1) { fit <- once(); runs <- runs + 1 }
  writeLines(format((cpu() - start) / runs)); flush(stdout())
}
"""
R_SETS = [
    ("rpart::kyphosis", "Kyphosis", "gini"),
    ("MASS::Pima.tr", "type", "gini"),
    ("MASS::fgl", "type", "gini"),
    ("MASS::biopsy[-1]", "class", "gini"),
    ("mtcars", "mpg", "squared_error"),
    ("airquality", "Ozone", "squared_error"),
    ("faithful", "waiting", "squared_error"),
    ("MASS::Boston", "medv", "squared_error"),
    ("quakes", "mag", "squared_error"),
]


def compare(label, ours, theirs, rounds=7, **target):
    taken = race({"ours": ours, "theirs": theirs}, rounds)
    report(f"{label} ({taken['ours'] * 1000:.1f} ms)", taken["theirs"] / taken["ours"], **target)


def data_sets():
    for name in ("iris", "wine", "breast_cancer", "digits"):
        yield name, *getattr(datasets, f"load_{name}")(return_X_y=True), "gini"
    yield "diabetes", *datasets.load_diabetes(return_X_y=True), "squared_error"
    yield "5,000 noisy rows", *noisy(5000, 10), "gini"


def peer(criterion, **options):
    kind = DecisionTreeRegressor if criterion == "squared_error" else DecisionTreeClassifier
    return kind(criterion=criterion, random_state=0, **options)


def eleven_fits(X, y, criterion):
    for rows in [slice(None), *(train for train, _ in KFold(10, shuffle=True).split(X))]:
        peer(criterion).fit(X[rows], y[rows])


def one():
    X, y = chain(10_000)
    for kind in (np.uint8, np.float64):
        table = X.astype(kind)
        compare(
            f"One entropy tree, 10,000 × 21 binary, {kind.__name__}",
            lambda table=table: trees.grow(table, y, "entropy"),
            lambda table=table: peer("entropy").fit(table, y),
            rounds=21,
            at_least=3,
        )


def cv():
    for data in data_sets():
        _cv(*data)


def _cv(name, X, y, criterion):
    def ours():
        return trees.cross_validate(X, y, criterion=criterion).one_se

    alphas = np.unique(peer(criterion).cost_complexity_pruning_path(X, y).ccp_alphas.clip(0))
    # A long grid takes minutes, so an even sample of it is timed, and scaled up.
    grid = alphas if len(alphas) <= 20 else alphas[:: len(alphas) // 4][:4]
    search = GridSearchCV(
        peer(criterion),
        {"ccp_alpha": grid},
        cv=KFold(10, shuffle=True),
        refit=len(grid) == len(alphas),
    )
    rivals = {
        "ours": ours,
        "grid": lambda: search.fit(X, y),
        "fits": lambda: eleven_fits(X, y, criterion),
    }
    taken = race(rivals, 3)
    scaled = "" if len(grid) == len(alphas) else f", from {len(grid)} of {len(alphas)} alphas"
    report(
        f"CV, {name} ({taken['ours'] * 1000:.1f} ms), GridSearchCV{scaled}",
        taken["grid"] * len(alphas) / len(grid) / taken["ours"],
        at_least=300 if len(X) == 5000 else 30,
    )
    report(f"CV, {name}, eleven scikit-learn fits", taken["fits"] / taken["ours"])


def rpart():
    if not shutil.which("Rscript"):
        print("rpart: skipped, as Rscript is not installed")
        return
    birds = penguins()
    for data in [
        *data_sets(),
        ("penguins", birds.X, birds.y, "gini"),
        ("300 noisy rows, 4 classes", *noisy(300, 8, 4), "gini"),
        ("300 noisy rows, regression", *noisy(300, 8, 0), "squared_error"),
        ("10,000 chain rows", *chain(10_000), "gini"),
        *(from_r(*each) for each in R_SETS),
    ]:
        _rpart(*data)


def from_r(name, target, criterion):
    """One of R's own data sets, in its complete rows, with factors as numbers."""
    code = f"d <- data.matrix(na.omit({name})); y <- colnames(d) == '{target}'; "
    code += "write.table(cbind(d[, !y], d[, y]), row.names = FALSE, col.names = FALSE)"
    table = np.loadtxt(subprocess.check_output(["Rscript", "-e", code], text=True).splitlines())
    return f"{name} {table.shape}", table[:, :-1], table[:, -1], criterion


def _rpart(name, X, y, criterion):
    """The two take turns of a tenth of a second, and both count processor time."""
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(f"{folder}/data.csv", np.column_stack([X, y]), delimiter=",")
        method = "anova" if criterion == "squared_error" else "class"
        script = RPART.strip().replace("\n", "\n ")
        command = ["Rscript", "-e", script, f"{folder}/data.csv", method]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, text=True, **pipes) as rival:
            turns = []
            for _ in range(6):
                print(file=rival.stdin, flush=True)
                theirs = float(rival.stdout.readline())
                start, runs = time.process_time(), 0
                while time.process_time() - start < 0.1:
                    assert trees.cross_validate(X, y, criterion=criterion).one_se
                    runs += 1
                ours = (time.process_time() - start) / runs
                turns.append((ours, theirs / ours))
    ours, ratio = np.median(turns[1:], axis=0)
    report(f"CV, {name} ({ours * 1000:.1f} ms), rpart", ratio, at_least=1)


def ensembles():
    X, y = mixed(233)
    levels = sorted(set(X[:, -1]))
    one_hot = np.column_stack([X[:, :-1], *(X[:, -1] == level for level in levels)]).astype(float)
    cancer = datasets.load_breast_cancer(return_X_y=True)
    wine = datasets.load_wine(return_X_y=True)
    for data in [
        ("233 mixed rows", X, one_hot, y),
        ("233 numeric rows", one_hot, one_hot, y),
        ("wine", wine[0], *wine),
        ("breast_cancer", cancer[0], *cancer),
    ]:
        _ensembles(*data)


def _ensembles(name, X, numeric, y):
    compare(
        f"Forest of 100, {name}",
        lambda: trees.grow_forest(X, y),
        lambda: RandomForestClassifier().fit(numeric, y),
        rounds=3,
        at_least=2,
    )
    compare(
        f"100 rounds of boosting, {name}",
        lambda: trees.boost(X, y),
        lambda: GradientBoostingClassifier().fit(numeric, y),
        rounds=5,
        at_least=1,
    )


def study():
    """The growing and scoring that a study of learning curves and stopping rules needs."""
    sizes = [10, 30, 100, 300, 1000, 3000, 10_000] * 15 + [8000]
    X, y = chain(sum(sizes) + 2000)
    *row_sets, held = np.split(np.arange(len(X)), np.cumsum(sizes))
    test = X[held], y[held]
    depths, least = range(15), [2**power for power in range(11)]

    def ours():
        *many, last = trees.grow_many(X, y, row_sets, "entropy")
        studies = [(tree, [10, 21], [3]) for tree in many] + [(last, depths, least)]
        errors = []
        for tree, its_depths, its_sizes in studies:
            loss, rows = tree.losses_on(*test)
            for family in tree.by_depth(its_depths), tree.by_size(its_sizes):
                errors.append(family.total(loss) / rows)

    def theirs():
        fits = [
            (rows, limit)
            for rows in row_sets[:-1]
            for limit in ({}, {"max_depth": 10}, {"min_samples_split": 4})
        ]
        fits += [(row_sets[-1], {"max_depth": depth + 1}) for depth in depths]
        fits += [(row_sets[-1], {"min_samples_split": size + 1}) for size in least]
        for rows, limit in fits:
            peer("entropy", **limit).fit(X[rows], y[rows]).score(*test)

    compare("106 trees read at 341 limits, against refitting", ours, theirs, 3, at_least=15)


def alpha():
    path = trees.grow(*noisy(7500, 10)).path()
    taken = race({"move": lambda: path.tree(path.step_at(1e-4)).left}, 51)["move"]
    report(f"Moving alpha on {path.grown.leaves:,} leaves", taken * 1000, at_most=16, unit="ms")


def large():
    _large(2, "gini")
    _large(0, "squared_error")


def _large(classes, criterion):
    X, y = noisy(100_000, 20, classes)
    start = time.perf_counter()
    trees.cross_validate(X, y, criterion=criterion)
    middle = time.perf_counter()
    eleven_fits(X, y, criterion)
    ratio = (time.perf_counter() - middle) / (middle - start)
    label = f"CV, 100,000 × 20, {criterion} ({middle - start:.1f} s), eleven fits"
    report(label, ratio, at_least=1)
    code = (
        "from courseware.trees import cross_validate; from tests.trees.samples import noisy;"
        f"cross_validate(*noisy(100_000, 20, {classes}), criterion={criterion!r})"
    )
    report("Its peak memory", process(sys.executable, "-c", code)(), at_most=1000, unit="MB")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (one, cv, rpart, ensembles, study, alpha, large)}
    for name in sys.argv[1:] or parts:
        parts[name]()
