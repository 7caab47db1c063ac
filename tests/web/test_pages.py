"""Every page and every answer of every lesson, read as text."""

from functools import cache
from html import unescape

import pytest
from bs4 import BeautifulSoup

from courseware.view.data import as_data, from_data
from courseware.view.page import Page, Place
from courseware.view.source import LocalSource
from courseware.web.figures import prose
from tests.cli.test_no_keys import VARIANTS, keys_in
from tests.samples import RIGHT
from tests.view.test_views import LESSONS, STAGES, secret, shut_texts, steps, texts
from tests.web.serving import MAIN, serving


@cache
def words(html):
    """All text and attributes, less those that place the parts of a picture."""
    soup = BeautifulSoup(html, "html.parser")
    for picture in soup("svg"):
        picture.replace_with(picture.get_text(" "))
    for slider in soup.select(".price"):  # Round prices, among which a key may be by chance.
        slider.decompose()
    values = (str(value) for tag in soup() for value in tag.attrs.values())
    return f"{soup.get_text()}\n{' '.join(values)}"


def responses(served, source):
    """The JSON and the page of every place, shut or not."""
    id, count = source.lesson.id, len(source.lesson.exercises)
    places = [Place(s, n) for s in STAGES for n in range(count if s == "work" else 1)]
    seen = []
    for place in places:
        data = served.ask(f"/api/lessons/{id}?stage={place.stage}&exercise={place.exercise}").json
        page = served.ask(f"/lessons/{id}/{place.stage}/{place.exercise}")
        assert page.status == (200 if from_data(Page, data).place == place else 303)
        assert " style=" not in page.text
        seen += [*texts(data), words(page.text)]
    return unescape("\n".join(seen))


@pytest.mark.parametrize("id", LESSONS)
def test_no_response_holds_a_key_or_anything_shut(id):
    """A given may equal a key by chance, but not in every variant."""
    always = {}
    for variant in VARIANTS:
        with serving() as served:
            source = LocalSource(LESSONS[id], variant, served.store)
            source.send(source.view().visit)
            state = source.session.state
            for step in steps(source):
                if not always.get(step, True):
                    continue
                seen = responses(served, source)
                shut = [each for each in shut_texts(state) if each]
                shut += [words(prose(each)).strip() for each in shut if "Answer: " not in each]
                assert not [each for each in shut if each in seen]
                found = {task for task in keys_in(seen, state.problem) if secret(task, state)}
                always[step] = always.get(step, found) & found
        if not any(always.values()):
            break
    assert not {step: found for step, found in always.items() if found}


def test_the_search_finds_what_has_been_opened(at_work):
    for number in range(5):
        at_work.send("check", answers={"price-1": f"0.7{number}"})
    at_work.send("hint", task="price-1", rung=1)
    seen = words(at_work.ask(f"/lessons/{MAIN}/work").text)
    assert keys_in(seen, at_work.state().problem) >= {"price-2", "price-3"}


def test_a_view_comes_back_from_data_as_it_was():
    with serving() as served:
        source = LocalSource(LESSONS[MAIN], None, served.store)
        for _ in steps(source):
            for data in (as_data(source.view(Place(stage))) for stage in STAGES):
                assert as_data(from_data(Page, data)) == data


def test_an_old_tab_overwrites_nothing_that_it_did_not_touch(at_work):
    at_work.send("draft", answers={"price-2": "0.4"})
    old = {"first:price-1": "", "first:price-2": "", "answer:price-1": "9", "answer:price-2": ""}
    assert at_work.post("work", old | {"check": "price-1"}).status == 303
    state = at_work.state()
    assert (state.drafts, state.answers) == ({"price-1": "9", "price-2": "0.4"}, {"price-1": "9"})


def test_a_script_is_not_sent_the_figures_that_it_has(at_work):
    def figures(answer):
        return {
            x["id"]: x.text.strip()
            for x in BeautifulSoup(answer.text, "html.parser").select(".shown")
        }

    whole = figures(at_work.ask(f"/lessons/{MAIN}/work"))
    new, *kept = whole
    assert all(whole.values())
    answer = at_work.post("work", {"shown": " ".join(kept)})
    assert figures(answer) == {new: whole[new]} | dict.fromkeys(kept, "")


def test_a_double_click_is_one_prediction_and_one_set_of_new_numbers(served):
    predictions = (served.post("commit", {"predict": "", "answer:prediction": x}) for x in "441")
    assert [answer.status for answer in predictions] == [303, 303, 409]
    served.send("check", answers=RIGHT)
    assert [served.post("gate", {"again": ""}).status for _ in range(2)] == [303, 303]
    assert served.store.variants(MAIN) == ["practice-1", None]
    assert "new numbers" in served.post("work", {"check": "price-1"}).text


def test_a_refused_answer_comes_back_in_its_field_as_text(at_work):
    typed = '"><script>' + "9" * 20_000
    answer = at_work.post("work", {"first:price-1": "", "answer:price-1": typed, "check": ""})
    page = BeautifulSoup(answer.text, "html.parser")
    assert (answer.status, len(page("script"))) == (409, 1)
    assert "too long" in page.find(id="notice").text
    assert page.find("input", {"name": "answer:price-1"})["value"] == typed
