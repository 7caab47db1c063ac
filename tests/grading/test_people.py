"""Rosters, as course systems export them."""

import pytest

import courseware
from courseware.exports.roster import read_roster
from courseware.files import InputError
from courseware.grading.people import read_people
from tests.grading.handing_in import LESSON, save

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (8)
,,,,,Manual Posting
    Points Possible,,,,,4.00
"Novak, Eva",71,0071,en@example.org,A,
"Diaz, Leo",72,0072,ld@example.org,A,
"Student, Test",99,,5f3a,A,
"""
BLACKBOARD = (
    '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Last Access"\r\n'
    '"Novak"\t"Eva"\t"enovak"\t""\t""\r\n"Diaz"\t"Leo"\t"ldiaz"\t""\t""\r\n'
    '"Kay_PreviewUser"\t"Jo"\t"jkay_previewuser"\t""\t""\r\n'
)
EXPORTS = {
    "canvas": (CANVAS, "0071", "Novak, Eva", "en@example.org"),
    "canvas without sis": (CANVAS.replace("0072", ""), "71", "Novak, Eva", "en@example.org"),
    "canvas in spanish": (
        CANVAS.replace("Points Possible", "Puntos posibles"),
        *("0071", "Novak, Eva", "en@example.org"),
    ),
    "blackboard": (BLACKBOARD.encode("utf-16"), "enovak", "Eva Novak", ""),
    "brightspace": (
        "OrgDefinedId,Last Name,First Name,Email,End-of-Line Indicator\n"
        "#0071,Novak,Eva,en@example.org,#\n#0072,Diaz,Leo,ld@example.org,#\n",
        *("0071", "Eva Novak", "en@example.org"),
    ),
    "moodle": (
        "First name,Last name,ID number,Email address,Groups\n"
        "Eva,Novak,,en@example.org,\nLeo,Diaz,72,ld@example.org,\n",
        *("en@example.org", "Eva Novak", "en@example.org"),
    ),
    "moodle's grading worksheet": (
        "Identifier,Full name,Email address,Status\n"
        "Participant 5,Eva Novak,en@example.org,\nParticipant 6,Leo Diaz,ld@example.org,\n",
        *("en@example.org", "Eva Novak", "en@example.org"),
    ),
    "github classroom": (
        "identifier,github_username,github_id,name\nen@example.org,en,1,\nld@example.org,,,\n",
        *["en@example.org"] * 3,
    ),
    "microsoft forms": (
        "ID,Start time,Completion time,Email,Name,What is your name?\n"
        "1,9:00,9:05,anonymous,,Eva Novak\n2,9:01,9:06,,,Leo Diaz\n",
        *("Eva Novak", "Eva Novak", ""),
    ),
    "qualtrics": (
        "StartDate,RecipientLastName,RecipientFirstName,RecipientEmail,Q1\n"
        "Start Date,Recipient Last Name,Recipient First Name,Recipient Email,Your student ID\n"
        + ",".join(['"{""ImportId"":""x""}"'] * 5)
        + "\n2027-01-02,Novak,Eva,en@example.org,0071\n2027-01-02,Diaz,Leo,ld@example.org,0072\n",
        *("0071", "Eva Novak", "en@example.org"),
    ),
    "names alone": ("Surname,First name\nNovak,Eva\nDiaz,Leo\n", "Eva Novak", "Eva Novak", ""),
}


def people(tmp_path, content, **options):
    return read_people(save(tmp_path / "roster.xls", content), lambda _: None, **options)


def variants(tmp_path, content):
    return read_roster(save(tmp_path / "roster.csv", content), lambda _: None)


@pytest.mark.parametrize("system", EXPORTS)
def test_each_systems_export_gives_an_id_a_name_and_an_email(tmp_path, system):
    content, *expected = EXPORTS[system]
    eva, _ = people(tmp_path, content).people
    assert [eva.id, eva.name, eva.email] == expected


def test_a_person_has_every_value_that_is_theirs_alone(tmp_path):
    roster = people(tmp_path, CANVAS)
    assert roster.id_column == "SIS User ID"
    assert roster.people[0].other_ids == ("71", "en@example.org")
    assert roster.people[0].other_names == ("Novak, Eva", "Eva Novak")
    shared = "sid,id,Tutor email\n1,2,t@example.org\n2,3,t@example.org\n"
    assert [person.other_ids for person in people(tmp_path, shared).people] == [(), ("3",)]


def test_the_id_column_may_be_named(tmp_path):
    assert people(tmp_path, CANVAS, id_column="sis login id").people[1].id == "ld@example.org"
    assert people(tmp_path, "Badge,Seat\nx,1\n", id_column="Badge").people[0].id == "x"
    with pytest.raises(InputError, match=r":1: There is no column SIS Usr ID\. Did you mean SIS U"):
        people(tmp_path, CANVAS, id_column="SIS Usr ID")
    with pytest.raises(InputError, match=":5: A is on line 4 too"):
        people(tmp_path, CANVAS, id_column="Section")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Name,Email,SID\nAda,a@b.org,1\nBo,b@b.org,2\n", ["Ada", "Bo"]),
        ("Name,Email,SID\nAda,a@b.org,1\nAda,b@b.org,2\n", ["1", "2"]),
        ("Name,Email\n,a@b.org\nBo,b@b.org\n", ["a@b.org", "b@b.org"]),
        ("Student,ID\nPoints Possible,\nAda,1\n", ["Ada"]),
        ("variant,learner\na,Ada\n", ["a"]),
        ("id,username\n1,ada\n", ["ada"]),
        ("OrgDefinedId,Username\n#1,#ada\n", ["ada"]),
        ("learner\n#1\n#2\n", ["#1", "#2"]),
        ("sid,username\n2.03E+11,a\n2.04E+11,b\n", ["a", "b"]),
        ("name\nMax\nMean\nExported on 2 January\n", ["Max", "Mean"]),
        ("name\nTeam: A\nTeam: B\n", ["Team: A", "Team: B"]),
        (CANVAS, ["0071", "0072"]),
    ],
)
def test_variants_keep_to_the_usual_column_while_it_tells_people_apart(tmp_path, text, expected):
    assert list(variants(tmp_path, text)) == expected


@pytest.mark.parametrize("heading", ["SIS Login ID", "identifier", "School e-mail"])
def test_an_autograder_knows_a_learner_by_any_email(tmp_path, heading):
    assert variants(tmp_path, f"learner,{heading}\nAda,a@b.org\n") == {"Ada": ["Ada", "a@b.org"]}


@pytest.mark.parametrize("system", [name for name in EXPORTS if "canvas" not in name])
def test_handing_out_and_collecting_agree(tmp_path, system):
    content = EXPORTS[system][0]
    text = content if isinstance(content, str) else content.decode("utf-16")
    mark = "\t" if "\t" in text else ","
    header, *rows = text.splitlines()
    sheet = "\n".join([f"{header}{mark}price-1", *(f"{row}{mark}0.005" for row in rows)])
    results = courseware.grade(save(tmp_path / "class.csv", sheet), lesson=LESSON)
    assert [result.learner for result in results] == list(variants(tmp_path, content))


@pytest.mark.parametrize(("encoding", "is_said"), [("cp1252", True), ("utf-8", False)])
def test_a_roster_that_is_not_unicode_says_how_it_was_read(tmp_path, encoding, is_said):
    path, notes = tmp_path / "roster.csv", []
    path.write_bytes("name\nJosé\nBo\n".encode(encoding))
    assert list(read_roster(path, notes.append)) == ["José", "Bo"]
    assert any("not Unicode" in note and "José" in note for note in notes) == is_said
