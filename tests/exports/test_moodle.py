import re
import xml.etree.ElementTree as ET

from moodle_xml_parser.parser import parse_bytes

from courseware.grading.marking import mark_one
from tests.exports.readers import moodle
from tests.exports.samples import EVERY_KIND, LINKED, ODD, ODD_TEXT, exported
from tests.samples import MAIN, pose


def clozes(lesson, variants=(None,)):
    categories = moodle(exported("moodle", lesson, variants)[0])
    return [q for questions in categories.values() for q in questions if q.kind == "cloze"]


def test_a_category_for_each_exercise_holds_every_variant():
    categories = moodle(exported("moodle", MAIN, ["1", "2", "3"])[0])
    assert {name: len(questions) for name, questions in categories.items()} == {
        "top/Cost-complexity pruning/00 Prediction (no marks)": 3,
        "top/Cost-complexity pruning/01 Price the steps (4 marks)": 3,
    }


def test_an_independent_parser_finds_the_keys():
    parsed = parse_bytes(exported("moodle", MAIN)[0])
    gaps = parsed["cloze"][0].gaps
    right = [[option.answer for option in gap.options if option.score == 100] for gap in gaps]
    assert right == [
        *(["0.00533333333333333:0.0005"], ["0.013:0.0005"], ["0.054:0.0005"]),
        *(["T0"], ["T1"], ["T2"], ["T3"]),
    ]
    assert [gap.sub_grade for gap in gaps] == [4, 4, 4, 1, 1, 1, 1]


def test_a_prediction_has_no_right_or_wrong_option():
    ((prediction,), _) = moodle(exported("moodle", MAIN)[0]).values()
    assert (prediction.kind, prediction.element.findtext("defaultgrade")) == ("essay", "0")
    assert prediction.element.find("answer") is None
    assert all(text in prediction.text for text in pose().prediction.options.values())


def test_adaptive_mode_is_advised_and_gets_the_hint_where_no_slip_fits():
    assert any("Adaptive mode" in note for note in exported("moodle", MAIN)[1].notes)
    number, *_, column = clozes(MAIN)[0].gaps
    assert number.match("0.005") == (1, "")
    for typed in ("0.777", "-123456789"):
        share, feedback = number.match(typed)
        assert (share, feedback[:10]) == (0, "Going from")
    assert [feedback[:10] for _, _, feedback in column.answers] == ["Going from"] * 3 + [""]


def test_a_slip_gets_the_graders_feedback():
    gap, question = clozes(MAIN)[0].gaps[1], pose().questions["price-2"]
    for typed in ("0.026", "-0.013", "1.3", "0.0052"):
        assert gap.match(typed) == (0, mark_one(question, typed).feedback)


def test_a_slip_beside_the_key_keeps_clear_of_its_band():
    gap = clozes(EVERY_KIND)[0].gaps[3]
    assert gap.match("-11.73") == (0, "Near.")
    backwards = gap._replace(answers=gap.answers[::-1])
    assert backwards.match("-11.72") == (1, "")


def test_the_ladder_becomes_tries():
    question = clozes(MAIN)[0]
    assert [hint[:10] for hint in question.hints] == ["Going from"] * 4
    assert "Answer: 0.054" in question.working
    assert "0.054" not in question.text + "".join(question.hints)


def test_a_lesson_with_no_answer_rung_shows_no_working():
    question = clozes(ODD_TEXT)[0]
    assert (len(question.hints), question.working) == (1, "")


def test_a_picture_is_an_attached_file_with_its_table():
    question = clozes(MAIN)[0]
    assert "<svg" not in question.html
    names = re.findall(r'src="@@PLUGINFILE@@/(.*?)"', question.html)
    tags = [ET.fromstring(question.files[name]).tag for name in names]
    assert tags == ["{http://www.w3.org/2000/svg}svg"] * 5
    assert "0.6300" in question.text


def test_text_stays_text():
    ((question,),) = list(moodle(exported("moodle", ODD_TEXT)[0]).values())[1:]
    assert len(question.gaps) == 3
    assert question.gaps[0].answers == [(0, ODD, ODD), (1, "=b", "")]
    assert question.text.count(ODD) == 5  # A title, two prompts and two headings.
    assert "2*a*b, R_α and R_β, R[t](x), bold, <script>alert(1)</script>" in question.text
    assert not re.search(r"\\\(|\$\$", question.html)


def test_an_exercise_restates_what_it_builds_on_with_its_own_numbers():
    found = {question.name: question.text for question in clozes(LINKED, ["1", "2"])}
    for variant in "12":
        leaves = pose(LINKED, variant).value("a")
        assert f"A tree has {leaves} leaves.Half of them?" in found[f"sample 2, variant {variant}"]
        assert "leaves" not in found[f"sample 3, variant {variant}"]


def test_free_text_is_an_essay_with_no_marks():
    data, batch = exported("moodle", EVERY_KIND)
    (essay,) = moodle(data)["top/Sample/01 q10 (no marks)"]
    assert (essay.kind, essay.element.findtext("defaultgrade")) == ("essay", "0")
    assert "q10: Asked as an essay that carries no marks." in batch.notes
