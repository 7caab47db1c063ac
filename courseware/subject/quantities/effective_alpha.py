"""The price per leaf at which a branch stops paying its way, and the links that go first."""

from fractions import Fraction

from courseware.arithmetic.display import equals, plain, rounded
from courseware.arithmetic.operations import FormulaError
from courseware.course.quantities.base import Quantity, Ratios, Slip, Slips, long_shots, quotients
from courseware.course.values import Record, column_style, listed, spoken
from courseware.markup.rich import rich, typeset
from courseware.subject.quantities.price import (
    BRACKETS,
    NO_DIVISION,
    ROUNDED,
    SCORE,
    difference,
    per_leaf,
)
from courseware.subject.quantities.whole_tree import Tree, links

ONE = Fraction(1)
GIVEN_UP = "How many leaves does this cut give up?"
ADDED = "How much error does this cut add?"

ALL_LEAVES = Slip(
    "all-leaves", f"That divides by all the leaves, but the node itself stays as one. {GIVEN_UP}"
)
OWN_ROWS = Slip(
    "own-rows", "That is a rate within this node's own rows. Which rows is R a share of?"
)
COUNTS = Slip("counts-not-rates", "That is in errors per leaf. What turns errors into a rate?")
ONE_SPLIT = Slip(
    "one-split", "That looks only one split down. Which leaves does the whole branch end in?"
)
STALE = Slip("stale-price", "That was its price before a cut. Which leaves hang below it now?")
HALF_STALE = Slip(
    "half-updated", "That mixes the tree before the cut with the tree after. What did it change?"
)
ONE_ERROR = Slip("one-error", f"That uses one of the two errors, not the change. {ADDED}")
ERRORS_COMBINED = Slip(
    "errors-combined", f"That combines the two errors without subtracting them. {ADDED}"
)
MISCOUNTED = Slip("leaves-off-by-one", f"The count of leaves is a little out. {GIVEN_UP}")
NODES = Slip("nodes-not-leaves", f"That counts nodes, but only leaves are priced. {GIVEN_UP}")
MULTIPLIED = Slip("multiplied", "That multiplies by the leaves. What does “per leaf” ask for?")
PER_LEAF = Slip("error-per-leaf", f"That shares out each error before subtracting. {ADDED}")
PROPORTION = Slip("relative-change", f"That takes the change as a share of an error. {ADDED}")
LEAVES_ONLY = Slip("leaves-only", f"That uses the leaves alone. {ADDED}")
OTHER_LINK = Slip("wrong-row", "That uses another link's numbers. Which one is asked about?")
WHOLE_TREE = Slip("whole-tree", "That counts the whole tree's leaves. Which hang below this node?")
WHOLE_ERRORS = Slip(
    "whole-tree",
    typeset("That takes $R(T_t)$ from the whole tree. Which leaves hang below this node?"),
)
MIXED_ROWS = Slip(
    "own-rows", "That takes R(t) within this node's own rows. Which rows is R a share of?"
)
LEAF_MISSED = Slip("leaf-missed", "One leaf's errors are left out. Which leaves hang below it?")
LEAF_RATES = Slip(
    "leaf-rates", "That combines each node's own error rate. Which rows is R a share of?"
)
INNER_ERRORS = Slip(
    "inner-errors", "That counts errors at nodes that still split. Where do the rows end up?"
)

DEAREST = Slip("dearest-link", "That link saves the most per leaf. Would a low price remove it?")
LEAST_ADDED = Slip(
    "least-error-added", "That cut adds the least error in all. How many leaves does it give up?"
)
LOWEST_SPLIT = Slip(
    "fewest-leaves", "That is the smallest cut, which need not be the cheapest. What is its price?"
)
MOST_LEAVES = Slip("most-leaves", "That cut gives up the most leaves. At what cost for each?")
NOT_WEAKEST = Slip("not-weakest", "Another link saves less per leaf. What is each one's price?")
GONE = Slip("already-cut", "That link has gone already. Which nodes still split?")


@Quantity
def effective_alpha(link: Record) -> Fraction:
    """The α at which a branch ties with one leaf: (R(t) − R(T_t)) ÷ (leaves − 1).

    Give it a tree's node, or a row with `as_leaf` for R(t), `as_branch` for R(T_t), and `leaves`.
    """
    given_up = difference(link["leaves"], ONE)
    if given_up[0] <= 0:
        raise FormulaError(f"{link.name} is a leaf, so it has no price. Name a node that splits.")
    return per_leaf(difference(link["as_leaf"], link["as_branch"]), given_up)


@effective_alpha.working
def _working(link: Record) -> str:
    if isinstance(tree := link.owner, Tree):
        tips = tree.tips(link)
        errors = " + ".join(spoken(tip["errors"]) for tip in tips)
        start = (
            f"As a leaf, {link.name} makes {link['errors']} errors. Its leaves {spoken(tips)} make "
            f"{errors} = {link['branch_errors']}. Over {tree.root['cases']} rows, "
        )
    else:
        start = ""
    rates = [link["as_leaf"], link["as_branch"]]
    high, low = (spoken(rate, column_style(rates, 2)) for rate in rates)
    terms = f"({high} − {low}) ÷ ({link['leaves']} − 1)"
    rule = typeset("α = ($R(t) - R(T_t)$) ÷ (leaves − 1)")
    return rich([start, rule, f" = {terms} {equals(effective_alpha(link))}"])


@effective_alpha.slips
def _slips(link: Record) -> Slips:
    added, leaves = link["as_leaf"] - link["as_branch"], link["leaves"]
    if not added:
        return
    alpha, tree = effective_alpha(link), link.owner
    if isinstance(tree, Tree):
        if tree.earlier and tree.earlier[link.name]["leaves"] != leaves:
            yield STALE, effective_alpha(tree.earlier[link.name])
        yield COUNTS, alpha * tree.root["cases"]
        if link is not tree.root:
            yield OWN_ROWS, alpha * tree.root["cases"] / link["cases"]
    yield ALL_LEAVES, added / leaves
    if leaves > 2:
        yield NO_DIVISION, added
        if isinstance(tree, Tree):
            yield ONE_SPLIT, tree.gain(link) / tree.root["cases"]


@effective_alpha.rare_slips
def _rare_slips(link: Record) -> Slips:
    high, low, leaves = link["as_leaf"], link["as_branch"], link["leaves"]
    added, given_up, tree = high - low, leaves - 1, link.owner
    ratios = [
        *(_tree_ratios(tree, link) if isinstance(tree, Tree) else ()),
        *((ONE_ERROR, error, given_up) for error in (high, low)),
        (ONE_ERROR, high, 1),
        (ERRORS_COMBINED, high + low, given_up),
        (ERRORS_COMBINED, high, low * given_up),
        *((MISCOUNTED, added, n) for n in (leaves + 1, leaves - 2)),
        (NODES, added, 2 * given_up),
        (MULTIPLIED, added * given_up, 1),
        (BRACKETS, high - low / given_up, 1),
        (BRACKETS, added / leaves - 1, 1),
        (BRACKETS, high - low / leaves - 1, 1),
        (PROPORTION, added, high * given_up),
    ]
    far = [
        *(_tree_long_shots(tree, link) if isinstance(tree, Tree) else ()),
        *((ONE_ERROR, error, leaves) for error in (high, low)),
        (ONE_ERROR, low, 1),
        *((ERRORS_COMBINED, high + low, n) for n in (leaves, leaves + 1, 2 * given_up)),
        (ERRORS_COMBINED, high, low),
        (NODES, added, 2 * leaves - 1),
        (MULTIPLIED, added * leaves, 1),
        *((PER_LEAF, high - low / leaves, n) for n in (1, given_up)),
        *((PROPORTION, added, n) for n in (high, low * given_up, low)),
        (SCORE, high + added / given_up, 1),
        (LEAVES_ONLY, given_up, 1),
        (LEAVES_ONLY, 1, given_up),
        (ROUNDED, rounded(high, 1) - rounded(low, 1), given_up),
    ]
    others = [row for row in links(tree.rows) if row is not link] if tree else []
    for other in others if len(others) <= 4 else ():  # In a long table, any number is some row's.
        ratios.append((OTHER_LINK, effective_alpha(other), 1))
        far.append((OTHER_LINK, added, other["leaves"] - 1))
    return [*quotients(ratios), *long_shots(far)]


def _tree_ratios(tree: Tree, node: Record) -> Ratios:
    whole, leaves, tips = tree.root["cases"], node["leaves"], tree.tips(node)
    saved, given_up = node["errors"] - node["branch_errors"], leaves - 1
    if tree.earlier:
        before = tree.earlier[node.name]
        yield HALF_STALE, saved, whole * (before["leaves"] - 1)
        yield HALF_STALE, node["errors"] - before["branch_errors"], whole * given_up
        if tree.earlier.earlier:
            yield STALE, effective_alpha(tree.earlier.earlier[node.name]), 1
    yield ONE_SPLIT, tree.gain(node), whole * given_up
    yield from ((COUNTS, saved, n) for n in (1, leaves))
    yield from ((OWN_ROWS, saved, node["cases"] * n) for n in (1, leaves))
    yield WHOLE_TREE, saved, whole * (tree.root["leaves"] - 1)
    yield WHOLE_ERRORS, node["errors"] - tree.root["branch_errors"], whole * given_up
    yield from ((LEAF_MISSED, saved + tip["errors"], whole * given_up) for tip in tips)
    own, rates = node["errors"] / node["cases"], sum(t["errors"] / t["cases"] for t in tips)
    yield MIXED_ROWS, own - node["as_branch"], given_up
    yield from ((LEAF_RATES, own - rates / n, given_up) for n in (1, leaves))


def _tree_long_shots(tree: Tree, node: Record) -> Ratios:
    whole, leaves, tips = tree.root["cases"], node["leaves"], tree.tips(node)
    saved, given_up = node["errors"] - node["branch_errors"], leaves - 1
    yield ONE_SPLIT, tree.gain(node), node["cases"]
    yield WHOLE_TREE, saved, whole * tree.root["leaves"]
    yield PROPORTION, saved, tree.root["errors"] * given_up
    own, rates = node["errors"] / node["cases"], sum(t["errors"] / t["cases"] for t in tips)
    yield from ((LEAF_RATES, rates / n - own, given_up) for n in (1, leaves))
    inner = sum(child["errors"] for child in links(tree.children(node)))
    yield INNER_ERRORS, abs(saved - inner), whole * given_up


@Quantity
def weakest(rows: list[Record]) -> list[Record]:
    """The links of least effective α in a tree or table: a list, since those that tie all go."""
    priced = [(effective_alpha(row), row) for row in links(rows)]
    least = min(alpha for alpha, _ in priced)
    return [row for alpha, row in priced if alpha == least]


@weakest.working
def _weakest_working(rows: list[Record]) -> str:
    prices = listed(f"{plain(effective_alpha(row))} at {row.name}" for row in links(rows))
    return f"The prices are {prices}. The least is at {spoken(weakest(rows))}."


@weakest.rare_slips
def _weakest_slips(rows: list[Record]) -> Slips:
    standing = links(rows)
    yield LEAST_ADDED, min(standing, key=lambda row: row["as_leaf"] - row["as_branch"])
    yield DEAREST, max(standing, key=effective_alpha)
    yield LOWEST_SPLIT, min(standing, key=lambda row: row["leaves"])
    yield MOST_LEAVES, max(standing, key=lambda row: row["leaves"])
    yield NOT_WEAKEST, standing
    if owner := rows[0].owner:
        yield GONE, list(owner.grown) if isinstance(owner, Tree) else owner.rows


@Quantity
def without(rows: list[Record], *gone: list[Record]) -> list[Record]:
    """The rows of a table, less some rows or lists of rows."""
    names = {row.name for each in gone for row in each}
    return [row for row in rows if row.name not in names]
