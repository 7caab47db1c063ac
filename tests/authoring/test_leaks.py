import re

import pytest

from courseware.authoring.leaks.search import Search
from courseware.course.catalog import BUNDLED
from tests.authoring.lessons import PRUNING, SMALL, assert_faults, edited, faults_in

KEY = 'key = "share"'
LABELS = 'labels = { top = "Top", bottom = "Bottom" }'
SHOW = ('show = ["given"]', 'show = ["given"] # here')
HINT = '"Which is on top?" }]'
AFTER = 'after = ["price-1", "price-2", "price-3"]'
REVEALED = (
    'show = ["staircase(subtrees)", "tree_by_price(subtrees)", "score_lines(subtrees)", '
    '"intervals(subtrees)"]'
)


def fixed(text):
    """The same lesson with nothing that varies."""
    return re.sub(r', vary = "[^"]*"|vary = true', "", text)


BOTH = pytest.mark.parametrize("form", [str, fixed], ids=["varied", "fixed"])


def test_a_key_is_found_among_many_without_trying_each_in_every_sentence(tmp_path, monkeypatch):
    task = '[[exercises.tasks]]\nid = "t{0}"\nkind = "number"\nkey = "top * {0} + 1000"\n'
    many = "".join(f'{task.format(n)}prompt = "Of {{bottom}}?"\n' for n in range(2, 62))
    tried, leak = [], Search.leak
    monkeypatch.setattr(Search, "leak", lambda *args: tried.append(1) or leak(*args))
    change = ('"Divide."', '"{1000 + 40 * top}" # here')
    assert_faults(tmp_path, SMALL + many, [change], "the key of t40 ")
    assert len(tried) < 60


PLACES = {
    "brief": ('"Divide."', '"TEXT" # here'),
    "intro": ('"Go on."', '"TEXT" # here'),
    "title": ('intro = "Go on."', 'title = "TEXT" # here'),
    "prediction": ('"Will it shrink?"', '"TEXT" # here'),
    "own prompt": ('"What is the ratio?"', '"TEXT" # here'),
    "later prompt": ('"How big is the top?"', '"TEXT" # here'),
    "hint": (HINT, '"TEXT" }] # here'),
    "option": ('why = "Look again." }]', 'text = "TEXT" }] # here'),
    "why": ('"Look again." }]', '"TEXT" }] # here'),
    "slip": (KEY, KEY + '\nslips = [{ id = "s", value = "top", feedback = "TEXT" }] # here'),
    "early reveal": (
        "else 'high'\"",
        'else \'high\'"\n[[exercises.reveals]]\nafter = ["size"]\ntitle = ""\ntext = "TEXT" # here',
    ),
}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("text", ["Try 0.024.", "Try {share}."])
def test_a_key_is_found_wherever_it_can_be_read(tmp_path, place, text):
    old, new = PLACES[place]
    assert_faults(tmp_path, SMALL, [(old, new.replace("TEXT", text))], "key of ratio")


@BOTH
@pytest.mark.parametrize(
    "text",
    ["{ratio}", "{top / bottom}", "{1 / bottom * top:.3f}", "{share:.1%}", "2.4%", "3/125"],
)
def test_a_key_is_found_however_it_is_written(tmp_path, form, text):
    changes = [('"Divide."', f'"{text}" # here')]
    assert_faults(tmp_path, form(SMALL), changes, "key of ratio")


@BOTH
@pytest.mark.parametrize("text", ["{size}", "The answer is low."])
def test_the_key_of_a_choice(tmp_path, form, text):
    assert_faults(tmp_path, form(SMALL), [(HINT, f'"{text}" }}] # here')], "key of size")


def test_a_choice_that_another_formula_computes(tmp_path):
    changes = [('"Divide."', """"{'high' if 2 * top >= 1 else 'low'}" # here""")]
    assert_faults(tmp_path, SMALL, changes, "key of size")


def test_the_outcome_of_the_prediction_in_the_brief(tmp_path):
    changes = [
        ("brief = '''", "brief = ['{count(path(subtrees))}', # here\n'''"),
        (".\n'''", ".\n''']"),
    ]
    assert_faults(tmp_path, PRUNING, changes, "key of the prediction")


@BOTH
def test_a_table_of_parameters_that_shows_a_derived_key(tmp_path, form):
    assert_faults(tmp_path, form(SMALL), [(LABELS, ""), SHOW], "shows share")


def test_a_drawn_key_that_the_givens_are_built_from(tmp_path):
    backwards = [(KEY, 'key = "bottom"'), (LABELS, 'labels = { top = "Top", share = "Share" }')]
    assert faults_in(tmp_path, SMALL, *backwards) == []
    assert_faults(tmp_path, SMALL, [*backwards, (HINT, '"{bottom}" }] # here')], "key of ratio")
    assert_faults(tmp_path, SMALL, [backwards[0], (LABELS, ""), SHOW], "shows bottom")


SCORES = """
[fixtures.models]
kind = "scores"
rows = [
{ name = "A", train = { value = 97, vary = "between(92, 99)" }, test = 70, gap = "{train - test}" },
{ name = "B", train = 90, test = { value = 85, vary = "between(75, 88)" }, gap = "{train - test}" },
]
[prediction]"""


@BOTH
@pytest.mark.parametrize("key", ["A.gap", "A.train - A.test"])
def test_a_computed_column_on_show(tmp_path, form, key):
    text = form(edited(SMALL, ("[prediction]", SCORES), (KEY, f'key = "{key}"')))
    show = ('show = ["given"]', 'show = ["models"] # here')
    assert_faults(tmp_path, text, [show], "This table shows the key of ratio")
    hidden = ('kind = "scores"', 'kind = "scores"\ncolumns = { train = "T", test = "V" }')
    assert faults_in(tmp_path, text, show, hidden) == []


@BOTH
@pytest.mark.parametrize("key", ["B.test", "max(models.test)", "lowest(models, 'gap')[0].test"])
def test_reading_a_number_off_a_table_is_no_leak(tmp_path, form, key):
    show = ('show = ["given"]', """show = ["models", "chart(models, 'name', '%', 'test')"]""")
    text = form(edited(SMALL, ("[prediction]", SCORES), (KEY, f'key = "{key}"'), show))
    assert faults_in(tmp_path, text) == []


@BOTH
def test_a_staircase_on_show_from_the_start(tmp_path, form):
    changes = [('show = ["subtrees"]', 'show = ["staircase(subtrees)"] # here')]
    assert_faults(tmp_path, form(PRUNING), changes, "key of price-1, price-2 and price-3")


@BOTH
def test_a_reveal_that_opens_too_early(tmp_path, form):
    changes = [(AFTER, 'after = ["price-1", "price-2"]'), (REVEALED, f"{REVEALED} # here")]
    assert_faults(tmp_path, form(PRUNING), changes, "key of price-3 too")


def test_a_misspelt_task_in_a_reveal_is_not_also_a_leak(tmp_path):
    changes = [(AFTER, AFTER.replace("price-3", "price3") + " # here")]
    assert_faults(tmp_path, PRUNING, changes, "Did you mean price-3?")


def test_a_shut_exercise_hides_its_hints_but_its_prompts_are_printed(tmp_path):
    shut = ("hints = [{ after = 2,", 'after = ["ratio"]\nhints = [{ after = 2,')
    assert faults_in(tmp_path, SMALL, shut, ("Look again.", "{share}")) == []
    prompt = ('"How big is the top?"', '"{share}" # here')
    assert_faults(tmp_path, SMALL, [shut, prompt], "worksheet")


@BOTH
def test_a_given_that_coincides_with_a_key_is_no_leak(tmp_path, form):
    """(0.15 − 0.03) ÷ 4 is 0.03."""
    changes = [
        ("value = 0.12", "value = 0.15"),
        ('share = "top / bottom"', 'kept = 0.03\nshare = "(top - kept) / (bottom - 1)"'),
        ('bottom = "Bottom"', 'bottom = "Bottom", kept = "Kept"'),
        ('"Divide."', '"From {top} to {kept}, which is 0.03 or 3%, with {bottom} leaves."'),
    ]
    assert faults_in(tmp_path, form(SMALL), *changes) == []


def test_a_computed_number_that_coincides_only_as_written_is_no_leak(tmp_path):
    assert faults_in(tmp_path, SMALL, ('"Divide."', '"{top / 5}"')) == []


@BOTH
@pytest.mark.parametrize("key", ["max(top, bottom)", "max(top, more)", "bottom"])
def test_choosing_among_the_givens_is_no_leak(tmp_path, form, key):
    changes = [
        ("share =", 'more = "top + 1"\nshare ='),
        (KEY, f'key = "{key}"'),
        ('"Divide."', '"{top}, {bottom} or {more}? Is it low, or high? Take 5 minutes."'),
    ]
    assert faults_in(tmp_path, form(SMALL), *changes) == []


def test_the_verdict_and_the_working_may_give_keys(tmp_path):
    changes = [
        ('"Divide."', '"Divide."\nverdict = "{share}"'),
        (KEY, KEY + '\nworking = "{share}"'),
    ]
    assert faults_in(tmp_path, SMALL, *changes) == []


@pytest.mark.parametrize(
    ("picture", "task"),
    [
        ("after_cuts(tree, 1)", "first-cut"),
        ("cut(tree, first_cut)", "first-cut"),
        ("staircase(subtrees)", "passed-over"),
    ],
)
def test_a_picture_that_singles_out_the_right_option(tmp_path, picture, task):
    text = (BUNDLED / "weakest-link.toml").read_text(encoding="utf-8")
    change = ("[[exercises.tasks]]", f'[[exercises.tasks]]\nshow = ["{picture}"]')
    (fault,) = faults_in(tmp_path, text, change, variants=0)
    assert task in fault.message


def test_the_cell_to_fill_in_must_be_blank(tmp_path):
    text = (BUNDLED / "cp-tables.toml").read_text(encoding="utf-8")
    change = ("row_cp(table.blank)", "row_cp(table.rows[1])")
    assert any("key of missing-cp" in f.message for f in faults_in(tmp_path, text, change))


def test_two_faulty_formulas_are_not_taken_for_one(tmp_path):
    changes = [(LABELS, ""), (KEY, 'key = "nil" # here'), ('"top / bottom"', '"top /" # here')]
    assert_faults(tmp_path, SMALL, changes, "cannot be read", "Nothing is named nil")


@pytest.mark.parametrize("tolerance", ["0", "0.000001", "0.0005", "0.5", "1", "3", "64"])
@pytest.mark.parametrize("side", ["+", "-"])
def test_a_value_at_the_very_edge_of_the_tolerance_is_found(tmp_path, tolerance, side):
    changes = [
        (KEY, f'key = "100000 * share"\ntolerance = {tolerance}'),
        ('"Divide."', f'"{{share * 100000 {side} {tolerance}}}" # here'),
    ]
    assert_faults(tmp_path, SMALL, changes, "key of ratio")


def test_a_list_that_answers_a_task_with_several_options(tmp_path):
    changes = [
        ('kind = "choice"', 'kind = "several"'),
        ("'low' if top < 0.5 else 'high'", "['low', 'neither'] if top < 0.5 else ['high']"),
        ('"Divide."', """"{['HIGH'] if top >= 0.5 else ['Neither', 'low']}" # here"""),
    ]
    assert_faults(tmp_path, SMALL, changes, "key of size")
