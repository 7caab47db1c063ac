"""Read exports back and mark answers by each system's own rules, with no code of the exporter's."""

import base64
import html
import io
import re
import xml.etree.ElementTree as ET
from decimal import Decimal
from typing import NamedTuple
from zipfile import ZipFile

from bs4 import BeautifulSoup

GAP = re.compile(r"\{(\d+):([A-Z_]+):(.*?)(?<!\\)\}", re.DOTALL)


def shown(markup):
    """The text that a browser would show, less the invisible joiners."""
    return BeautifulSoup(f"<p>{markup}</p>", "html.parser").get_text().replace("\u2060", "")


class Gap(NamedTuple):
    weight: int
    kind: str
    answers: list  # Each is a share of the marks, its text and its feedback.

    def match(self, typed):
        """The first band that holds the number, in floats and with Moodle's slack."""
        for share, text, feedback in self.answers:
            centre, width = map(float, text.split(":"))
            width += 1e-14 * max(width, abs(centre), 1e-14)
            if centre - width <= float(typed) <= centre + width:
                return share, feedback
        return 0, ""

    def match_word(self, typed):
        """The first pattern that fits, in any case. A bare * is a wildcard."""
        for share, text, feedback in self.answers:
            bits = (re.escape(x.replace("\\*", "*")) for x in re.split(r"(?<!\\)\*", text))
            if re.fullmatch(".*".join(bits), typed.strip(), re.IGNORECASE):
                return share, feedback
        return 0, ""

    def share(self, given):
        if self.kind == "NUMERICAL":
            return self.match(given)[0]
        if self.kind == "SHORTANSWER":
            return self.match_word(given)[0]
        ticked = given if self.kind == "MULTIRESPONSE" else [given]
        assert set(ticked) <= {text for _, text, _ in self.answers}
        whole = sum(max(share, 0) for share, _, _ in self.answers) if ticked is given else 1
        # With no percentage but 0 among check boxes, a wrong tick cancels a right one.
        wrong = -1 if ticked is given and all(x in (0, 1) for x, _, _ in self.answers) else 0
        shares = (
            min(x, x / whole) or wrong / whole for x, text, _ in self.answers if text in ticked
        )
        return round(max(sum(shares), 0), 7)


def _gap(found):
    answers = []
    for alternative in re.split(r"(?<!\\)~", found[3]):
        mark, text, feedback = re.fullmatch(
            r"(=|%-?\d+%)(.+?)(?:(?<![\\&])#(.*))?", alternative, re.DOTALL
        ).groups("")
        text, feedback = (html.unescape(x).replace("\\#", "#") for x in (text, feedback))
        text, feedback = text if found[2] == "SHORTANSWER" else shown(text), shown(feedback)
        answers.append((1 if mark == "=" else int(mark.strip("%")) / 100, text, feedback))
    return Gap(int(found[1]), found[2], answers)


class MoodleQuestion:
    def __init__(self, element):
        self.element, self.kind = element, element.get("type")
        self.name, self.html = map(element.findtext, ("name/text", "questiontext/text"))
        self.gaps = list(map(_gap, GAP.finditer(self.html))) if self.kind == "cloze" else []
        self.text = shown(GAP.sub("", self.html))
        self.hints = [shown(hint.text) for hint in element.findall("hint/text")]
        self.working = shown(element.findtext("generalfeedback/text", ""))
        self.files = {x.get("name"): base64.b64decode(x.text) for x in element.iter("file")}


def moodle(data):
    """The questions of each category."""
    categories = {}
    for element in ET.fromstring(data):
        if element.get("type") == "category":
            questions = categories.setdefault(element.findtext("category/text"), [])
        else:
            questions.append(MoodleQuestion(element))
    return categories


class CanvasItem:
    def __init__(self, element):
        self.element, self.title = element, element.get("title")
        fields = {x[0].text: x[1].text for x in element.iter("qtimetadatafield")}
        self.kind, self.points = fields["question_type"], Decimal(fields["points_possible"])
        self.html = element.findtext("presentation/material/mattext")
        self.text = shown(self.html)
        self.choices = {
            lid.get("ident"): {
                x.findtext(".//mattext"): x.get("ident") for x in lid.iter("response_label")
            }
            for lid in element.iter("response_lid")
        }

    def share_for_ticks(self, texts):
        """Canvas scores multiple answers by its own rule, and reads only which are right."""
        right = {x.text for x in self.element.findall(".//and/varequal")}
        ticked = {self.choices["response1"][text] for text in texts}
        return max(len(ticked & right) - len(ticked - right), 0) / len(right)

    def respond(self, given):
        """The share of the marks and the feedback, for a number or for each response's texts."""
        if self.kind == "short_answer_question":
            return given.strip().lower() in {
                x.text.lower() for x in self.element.iter("varequal")
            }, []
        responses = {"response1": given}
        if self.choices:
            pairs = zip(self.choices.items(), given, strict=True)
            responses = {name: {ids[text] for text in texts} for (name, ids), texts in pairs}
        score, said = Decimal(0), []
        for condition in self.element.iter("respcondition"):
            if all(_holds(test, responses) for test in condition.find("conditionvar")):
                score += sum(Decimal(x.text) for x in condition.iter("setvar"))
                for link in condition.iter("displayfeedback"):
                    path = f"itemfeedback[@ident='{link.get('linkrefid')}']//mattext"
                    said.append(self.element.findtext(path))
                if condition.get("continue") == "No":
                    break
        return round(float(score)) / 100, said


def _holds(test, responses):
    inner = (_holds(part, responses) for part in test)
    if test.tag in ("and", "other", "or", "not"):
        return any(inner) if test.tag == "or" else all(inner) != (test.tag == "not")
    given = responses[test.get("respident")]
    if isinstance(given, set):
        return test.text in given
    bound = Decimal(repr(float(test.text)))  # Canvas stores floats, and compares their decimals.
    signs = {"varequal": {0}, "vargte": {0, 1}, "varlte": {0, -1}}
    return Decimal(given).compare(bound) in signs[test.tag]


class Group(NamedTuple):
    title: str
    pick: int
    points: Decimal
    items: list


def _parse(data):
    root = ET.fromstring(data)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def canvas(data):
    """The question groups of the quiz that the manifest names."""
    archive = ZipFile(io.BytesIO(data))
    manifest = _parse(archive.read("imsmanifest.xml"))
    listed = {file.get("href") for file in manifest.iter("file")}
    assert listed == set(archive.namelist()) - {"imsmanifest.xml"}
    quiz = _parse(
        archive.read(manifest.find(".//resource[@type='imsqti_xmlv1p2']/file").get("href"))
    )
    idents = [element.get("ident") for element in quiz.iter() if element.tag in ("item", "section")]
    assert len(idents) == len(set(idents))
    return [
        Group(
            section.get("title"),
            int(section.findtext(".//selection_number")),
            Decimal(section.findtext(".//points_per_item")),
            list(map(CanvasItem, section.iter("item"))),
        )
        for section in quiz.findall("assessment/section/section")
    ]
