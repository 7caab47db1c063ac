"""Read each number task off `courseware show`, for the diagnosis benchmark.

A reader yields the task's id, its table in diagnosis_slips.toml, its key, and the numbers that
the table's formulas name.
"""

import re
from itertools import pairwise


def columns(shown, fixture, *names):
    return [[float(row[name] or 0) for name in names] for row in shown["fixtures"][fixture]["rows"]]


def stated(shown, pattern):
    intros = " ".join(exercise["intro"] for exercise in shown["exercises"])
    return float(re.search(pattern, intros)[1])


def task(name, family, key, **numbers):
    return name, family, key, numbers


def cost_complexity(shown):
    rows = columns(shown, "subtrees", "error", "leaves", "validation")
    e0, n0, _ = rows[0]
    for i, ((eb, nb, vb), (es, ns, vs)) in enumerate(pairwise(rows), 1):
        key = (es - eb) / (nb - ns)
        yield task(
            f"price-{i}", "step", key, eb=eb, nb=nb, vb=vb, es=es, ns=ns, vs=vs, e0=e0, n0=n0
        )


def fit_diagnosis(shown):
    [(t, v)] = columns(shown, "one_model", "train", "validation")
    yield task("gap", "gap", 100 * (t - v), t=100 * t, v=100 * v)
    rows = columns(shown, "depths", "train", "validation")
    gaps = [100 * (t - v) for t, v in rows]
    i = max(range(len(rows)), key=lambda i: rows[i][1])
    others = {
        "deepest": gaps[-1],
        "smallest": min(gaps),
        "above": gaps[i - 1],
        "below": gaps[i + 1],
    }
    yield task("best-gap", "best-gap", gaps[i], t=100 * rows[i][0], v=100 * rows[i][1], **others)
    budget = shown["fixtures"]["budget"]["values"]
    m, b, z = (float(budget[name]) for name in ("mse", "bias_squared", "noise"))
    yield task("variance", "variance", m - b - z, m=m, b=b, z=z)


def tree_prices(shown):
    nodes = {node["name"]: node for node in shown["fixtures"]["tree"]["nodes"]}
    rows = nodes["root"]["cases"]

    def leaves(name, cuts):
        children = [] if name in cuts else nodes[name]["children"]
        return [leaf for child in children for leaf in leaves(child, cuts)] or [nodes[name]]

    def errors(name, cuts):
        return sum(leaf["errors"] for leaf in leaves(name, cuts))

    def price(name, cuts):
        return (nodes[name]["errors"] - errors(name, cuts)) / rows / (len(leaves(name, cuts)) - 1)

    def priced(task_id, name, cuts):
        node, below = nodes[name], leaves(name, cuts)
        return task(
            task_id,
            "node",
            price(name, cuts),
            N=rows,
            e=node["errors"],
            m=node["cases"],
            b=errors(name, cuts),
            n=len(below),
            b0=errors(name, cuts[:-1]),
            n0=len(leaves(name, cuts[:-1])),
            c=sum(nodes[child]["errors"] for child in node["children"]),
            rates=sum(leaf["errors"] / leaf["cases"] for leaf in below),
            last_leaf=below[-1]["errors"],
            tree_leaves=len(leaves("root", cuts)),
            tree_errors=errors("root", cuts),
        )

    for name in ("G", "F", "E", "root"):
        yield priced(f"price-{name.lower()}", name, [])
    cuts = []
    for task_id in ("root-again", "root-last"):
        links = [name for name in "EFG" if name not in cuts and not (name == "G" and "E" in cuts)]
        cuts.append(min(links, key=lambda name: price(name, cuts)))
        yield priced(task_id, "root", cuts)


def weakest_link(shown):
    fields = ("as_leaf", "as_branch", "leaves")
    links = columns(shown, "one_link", *fields) + columns(shown, "rivals", *fields)[:3]
    for name, (r, b, n) in zip(("alpha", "alpha-a", "alpha-b", "alpha-c"), links, strict=True):
        yield task(name, "link", (r - b) / (n - 1), r=r, b=b, n=n)
    yield from tree_prices(shown)
    scores = [score for (score,) in columns(shown, "menu", "accuracy")]
    best, d = max(scores), stated(shown, r"within ([\d.]+) of the best")
    chosen = [score for score in scores if score >= best - d - 1e-9][-1]
    others = {"chosen": chosen, "first": scores[0], "worst": min(scores)}
    yield task("threshold", "threshold", best - d, best=best, d=d, **others)


def cp_table(shown):
    table = shown["fixtures"]["table"]
    rate = table["root_errors"] / table["cases"]
    rows = columns(shown, "table", "cp", "nsplit", "rel_error", "xerror", "xstd")
    i = [row["cp"] for row in table["rows"]].index(None)
    numbers = {
        name + suffix: value
        for suffix, row in zip(("0", "", "1"), rows[i - 1 : i + 2], strict=True)
        for name, value in zip(("cp", "s", "r", "x"), row[:4], strict=True)
    }
    key = (numbers["r"] - numbers["r1"]) / (numbers["s1"] - numbers["s"])
    yield task("missing-cp", "missing-cp", key, rate=rate, **numbers)
    _, _, r, x, se = min(rows, key=lambda row: row[3])
    chosen = next(row for row in rows if row[3] <= x + se)
    others = dict(zip(("last_r", "last_x", "last_se"), rows[-1][2:], strict=True))
    others |= {"first_se": rows[0][4], "chosen_x": chosen[3], "chosen_se": chosen[4]}
    yield task("limit", "limit", x + se, x=x, se=se, r=r, rate=rate, **others)
    k = stated(shown, r"work here with (\d+)")
    yield task("fold-rows", "fold-rows", table["cases"] * (k - 1) / k, N=table["cases"], k=k)


def cp_tables(shown):
    crate = shown["fixtures"]["crate"]["values"]
    fruit, e, n = crate["fruit"], crate["errors"], crate["leaves"]
    r = min(crate["oranges"], fruit - crate["oranges"])
    for name, family, key in (
        ("root-errors", "root-errors", r),
        ("drop", "drop", (r - e) / r),
        ("cp", "cp", (r - e) / r / (n - 1)),
        ("alpha", "absolute", (r - e) / fruit / (n - 1)),
    ):
        yield task(name, family, key, N=fruit, r=r, e=e, n=n)
    yield from cp_table(shown)
    (g, n, e), (gl, nl, el), (gr, nr, er) = columns(shown, "impurity", "gini", "size", "wrong")
    key = g - (nl * gl + nr * gr) / n
    yield task(
        "ccp-alpha", "ccp-alpha", key, g=g, n=n, e=e, gl=gl, nl=nl, el=el, gr=gr, nr=nr, er=er
    )


READERS = {
    "cost-complexity": cost_complexity,
    "fit-diagnosis": fit_diagnosis,
    "weakest-link": weakest_link,
    "cp-tables": cp_tables,
}
