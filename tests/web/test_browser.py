"""The pages in real Chromium."""

import shutil
from pathlib import Path

import pytest

from courseware.course.catalog import Course
from courseware.flow.events import Check
from tests.practice.learners import pass_lesson, practising
from tests.samples import RIGHT
from tests.tui.driving import KINDS
from tests.web.serving import MAIN, TOKEN, serving
from tests.web.test_class import ADA, Class

playwright = pytest.importorskip("playwright.sync_api")
axe = pytest.importorskip("axe_playwright_python.sync_playwright")
expect = playwright.expect
expect.set_options(timeout=20_000)

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], "resultTypes": ["violations"]}
PHONE = {"viewport": {"width": 320, "height": 700}, "color_scheme": "dark"}
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def join(browser):
    """Opens a tab. None may break the content policy, throw, or pass the token on."""
    faults, contexts = [], []

    def join(served, path="", **options):
        contexts.append(context := browser.new_context(**options))
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        context.on("request", lambda r: TOKEN in r.headers.get("referer", "") and faults.append(r))
        tab = context.new_page()
        tab.goto(served.link)
        assert tab.url == f"{served.url}/"
        if path:
            tab.goto(f"{served.url}/lessons/{path}")
        return tab

    yield join
    for context in contexts:
        context.close()
    assert not faults


def box(tab, task):
    return tab.locator(f'[name="answer:{task}"]')


def press(tab, name):
    tab.get_by_role("button", name=name).press("Enter")


def assert_accessible(tab):
    found = axe.Axe().run(tab, options=WCAG)
    assert not found.violations_count, found.generate_report()
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("scripts", [True, False])
def test_every_kind_of_task_by_keyboard(join, scripts, tmp_path):
    shutil.copy(KINDS, tmp_path / Path(KINDS).name)
    with serving(Course(tmp_path)) as served:
        tab = join(served, "kinds", java_script_enabled=scripts)
        expect(tab.get_by_text("Is 2*a*b the same as R[t] or <b>?")).to_be_visible()
        if scripts:
            assert_accessible(tab)
        press(tab, "Make a prediction")
        tab.get_by_label("Yes [/]").press("Space")
        tab.keyboard.press("Enter")
        tab.get_by_label("An apple").press("Space")
        tab.keyboard.press("Enter")
        expect(tab.locator("#feedback-one")).to_contain_text("Too [red].")
        if scripts:
            assert_accessible(tab)
        for name in ("A pear", "Oak", "Elm"):
            tab.get_by_label(name).press("Space")
        for place, name in enumerate(["Growing", "Pruning", "Testing"]):
            box(tab, f"order:{place}").select_option(label=name)
        tab.locator("#check-order").press("Enter")
        expect(tab.locator(".correct")).to_have_count(3)
        expect(tab.locator("figcaption", has_text="Second table")).to_be_visible()
        press(tab, "Next exercise")
        box(tab, "words").fill("\nOne line,\nand </textarea> another.")
        tab.get_by_label("10", exact=True).press("Space")
        box(tab, "gap").fill("4 * 7")
        box(tab, "gap").press("Enter")
        expect(tab.locator(".correct")).to_have_count(2)
        expect(box(tab, "words")).to_have_value("\nOne line,\nand </textarea> another.")
        for name in ("See the verdict", "Go to the gate", "Write a takeaway", "Keep it"):
            press(tab, name)
        expect(tab.get_by_text("Lesson complete")).to_be_visible()
        state = served.state("kinds")
        assert (state.standing, state.takeaway, state.runs) == ("passed", "Keep this.", [2, 1])


def test_on_a_phone_a_program_scrolls_and_is_not_wrapped(join):
    with serving(Course()) as served:
        tab = join(served, "with-your-tools/commit", **PHONE)
        tab.get_by_label("No: rpart will list more trees").press("Space")
        tab.keyboard.press("Enter")
        assert tab.locator("pre").first.evaluate("x => x.scrollWidth > x.clientWidth")
        assert_accessible(tab)


def test_reload_back_a_second_tab_and_a_double_click(join, at_work):
    tab, other = join(at_work, MAIN), join(at_work, MAIN)
    box(tab, "price-1").fill("9")
    tab.locator("#check-price-1").dblclick()
    expect(tab.locator("#item-price-1")).to_contain_text("1 attempt: 9")
    expect(box(tab, "price-1")).to_be_focused()
    box(tab, "price-2").fill("1/4")
    tab.reload()
    expect(tab.locator("#echo-price-2")).to_have_text("Read as 0.25")
    box(other, "price-3").fill("0.054")
    box(other, "price-3").press("Enter")
    expect(other.locator(".correct")).to_have_count(1)
    box(tab, "price-1").fill("")
    tab.get_by_role("link", name="Brief").click()
    tab.wait_for_url("**/brief")
    tab.go_back()
    expect(tab.locator(".correct")).to_have_count(1)
    state = at_work.state()
    assert (state.runs, state.drafts) == (
        [2],
        {"price-1": "", "price-2": "1/4", "price-3": "0.054"},
    )
    box(tab, "price-2").press("Enter")
    press(tab, "Read hint 1")
    expect(tab.locator(".hint.read")).to_be_focused()


def test_with_scripts_off_the_header_keeps_what_is_typed(join, at_work):
    tab = join(at_work, MAIN, java_script_enabled=False)
    for task, way, address in [("price-1", "Brief", "**/brief"), ("price-2", "Course map", "**/")]:
        tab.goto(f"{at_work.url}/lessons/{MAIN}/work")
        expect(tab.get_by_role("link", name=way)).to_have_count(0)
        box(tab, task).fill("1/4")
        press(tab, way)
        tab.wait_for_url(address)
    state = at_work.state()
    assert (state.drafts, state.runs) == ({"price-1": "1/4", "price-2": "1/4"}, [0])


def test_a_dropped_connection_loses_nothing(join, at_work):
    tab = join(at_work, MAIN)
    tab.context.set_offline(True)
    box(tab, "price-1").fill("0.0053")
    box(tab, "price-1").press("Enter")
    expect(tab.locator("#notice")).to_contain_text("no connection")
    tab.context.set_offline(False)
    tab.reload()
    expect(box(tab, "price-1")).to_have_value("0.0053")
    box(tab, "price-1").press("Enter")
    expect(tab.locator("#item-price-1")).to_contain_text("accepted, 1 attempt")
    expect(box(tab, "price-2")).to_be_focused()
    expect(tab.locator("#notice")).to_be_empty()


def test_the_price_moves_with_no_request(join, at_work):
    at_work.send("check", answers=RIGHT)
    tab = join(at_work, f"{MAIN}/verdict")
    tab.context.set_offline(True)
    reading = tab.locator(".beside .price p").last
    tree = tab.locator('.frame[visibility="visible"]')
    expect(reading).to_contain_text("At α = 0: T0, 8 leaves")
    tab.get_by_label("Price α").first.press("End")
    expect(reading).to_contain_text(": T3, 1 leaf")
    expect(tree).to_contain_text("T3, 1 leaf")
    tab.locator("svg.wide text", has_text="T1").first.click()
    expect(reading).to_contain_text(": T1, 5 leaves")
    expect(tree).to_contain_text("T1, 5 leaves")
    assert len({*tab.locator(".price p").all_text_contents()}) == 1


def test_on_a_phone_a_task_keeps_a_copy_of_its_figures(join, at_work):
    tab = join(at_work, MAIN, **PHONE)
    task = tab.locator("#item-price-3")
    task.get_by_text("Show the figures here").click()
    box(tab, "price-3").fill("9")
    box(tab, "price-3").press("Enter")
    expect(task).to_contain_text("1 attempt")
    expect(task.get_by_label("Nested subtrees: table")).to_be_visible()


def test_the_glossary_opens_beside_the_work(join, at_work):
    tab = join(at_work, f"{MAIN}/work")
    with tab.context.expect_page() as opened:
        tab.get_by_role("link", name="Glossary").click()
    expect(opened.value.locator("dd", has_text="back into one leaf")).to_be_visible()


@pytest.mark.parametrize("scripts", [True, False])
def test_a_knob_runs_the_experiment_again(join, served, scripts):
    option = next(iter(served.state("depth-limits").problem.prediction.options))
    served.send("predict", "depth-limits", option=option)
    tab = join(served, "depth-limits/work", java_script_enabled=scripts)
    box(tab, "train-rises").fill("77")
    tab.get_by_role("combobox", name="Depth limit").select_option("3")
    if not scripts:
        press(tab, "Run: Error")
    expect(tab.locator("figcaption", has_text="The tree at depth limit 3")).to_be_visible()
    box(tab, "train-rises").press("Enter")
    expect(tab.locator("#item-train-rises")).to_contain_text("1 attempt: 77")
    expect(tab.locator("figcaption", has_text="The tree at depth limit 3")).to_be_visible()
    if scripts:
        assert_accessible(tab)


@pytest.mark.parametrize("options", [{}, PHONE], ids=["wide and light", "narrow and dark"])
def test_axe_finds_no_fault(join, served, options):
    tab = join(served, f"{MAIN}/commit", **options)
    assert_accessible(tab)
    served.send("predict", option="4")
    for answers in ({"price-1": "1"}, {"price-1": "2"}, {"price-2": "0.013", "price-3": "0.054"}):
        served.send("check", answers=answers)
    served.send("hint", task="price-1", rung=0)
    for stage in ("work", "gate", "verdict", "carry"):
        if stage == "verdict":
            served.send("check", answers=RIGHT)
        tab.goto(f"{served.url}/lessons/{MAIN}/{stage}")
        assert_accessible(tab)
    tab.goto(served.url)
    assert_accessible(tab)


def test_practice_on_a_phone(join):
    practice = practising(MAIN)
    pass_lesson(practice, practice.lessons[0], Check({"price-2": "0.026"}))
    with serving(store=practice.store) as served:
        tab = join(served, **PHONE)
        tab.get_by_role("link", name="Practice: 1 due").click()
        assert_accessible(tab)
        tab.get_by_role("button", name="Practise what is due").click()
        tab.get_by_role("textbox").first.fill("0.7")
        tab.get_by_role("button", name="A worked example").click()
        tab.get_by_role("button", name="Your turn").click()
        expect(tab.get_by_role("textbox").first).to_have_value("0.7")
        tab.get_by_role("button", name="Finish").click()
        expect(tab.get_by_text("1 exercise left for later.")).to_be_visible()
        assert_accessible(tab)


def test_a_word_a_hint_for_one_task_and_a_file_with_no_prediction(join, tmp_path):
    shutil.copy(Path(__file__).with_name("spread.toml"), tmp_path)
    with serving(Course(tmp_path)) as served:
        tab = join(served, "spread")
        expect(tab.locator(".strip li")).to_have_count(5)
        press(tab, "Start the work")
        with tab.expect_download() as download:
            tab.get_by_role("link", name="Your data").click()
        assert download.value.suggested_filename == "spread-models.csv"
        assert "Stump" in download.value.path().read_text("utf-8-sig")
        box(tab, "name").fill("bias")
        box(tab, "name").press("Enter")
        press(tab, "Read hint 1 for task 1.1")
        expect(tab.locator("#item-name .hint.read")).to_contain_text("How much does it vary?")
        assert_accessible(tab)
        box(tab, "name").fill(" Variance")
        box(tab, "name").press("Enter")
        expect(tab.locator(".correct")).to_have_count(1)
        press(tab, "See the verdict")
        expect(tab.get_by_role("heading", name="Your work is accepted.")).to_be_visible()
        expect(tab.locator(".against")).to_have_count(0)


def test_a_class_shows_its_marks_and_its_instructor_sees_it_live(browser, tmp_path):
    term = Class(tmp_path)
    with term.running(), browser.new_context(**PHONE) as own, browser.new_context(**PHONE) as other:
        instructor, learner = own.new_page(), other.new_page()
        instructor.clock.install()
        instructor.goto(term.own_link())
        term.begin()
        learner.goto(f"{term.server.url}/join/{term.tokens[ADA]}")
        learner.goto(f"{term.server.url}/lessons/{MAIN}")
        box(learner, "price-1").fill("9")
        box(learner, "price-1").press("Enter")
        expect(learner.get_by_text("Worth 0.9 of 1. A wrong run costs 0.1.")).to_be_visible()
        instructor.clock.fast_forward(5000)
        expect(instructor.get_by_text("after 1 wrong run")).to_be_visible()
        instructor.clock.resume()
        assert_accessible(learner)
        assert_accessible(instructor)


@pytest.mark.parametrize("scripts", [True, False])
def test_splitting_and_cutting_by_hand(join, scripts):
    with serving() as served:
        served.send("predict", "grow-a-tree", option="worse")
        served.send("predict", "prune-by-hand", option="higher")
        tab = join(served, "grow-a-tree/work", java_script_enabled=scripts)
        readings = tab.locator(".readings")
        tab.get_by_role("button", name="Split A at rain < 4.5").click()
        expect(readings).to_contain_text("12 of 30")
        tab.locator(".board summary").click()
        expect(tab.get_by_label("Leaves: table").locator("tbody tr")).to_have_count(2)
        expect(tab.get_by_label("Points: table").locator("tbody tr")).to_have_count(30)
        press(tab, "Undo the last split")
        expect(readings).to_contain_text("0 of 1")
        press(tab, "Split A at sun < 5.5")
        expect(readings).to_contain_text("0.2278")
        tab.locator("#check-first-split").click()
        expect(tab.get_by_text("Your split took the Gini")).to_be_visible()

        tab = join(served, "prune-by-hand/work/2", java_script_enabled=scripts, **PHONE)
        readings = tab.locator(".readings")
        tab.locator("#check-cheap-leaves").click()
        expect(tab.locator("#feedback-cheap-leaves")).to_contain_text("a cut at every node")
        for name, score in [("Cut at B", "0.16"), ("Cut at A", "0.47"), ("Restore A", "0.16")]:
            press(tab, name)
            expect(readings).to_contain_text(f"= {score}")
        expect(tab.locator("#feedback-cheap-leaves")).to_be_empty()
        if scripts:
            expect(tab.get_by_role("button", name="Cut at A")).to_be_focused()
            assert_accessible(tab)
        tab.locator("#check-cheap-leaves").click()
        expect(tab.get_by_text("A lower price keeps a larger tree")).to_be_visible()
