"""Zips are read in place, and a bad member spoils no other."""

import io
import zipfile

import pytest

import courseware
from courseware.files import archives
from tests.classroom.term import zipped
from tests.grading.handing_in import answer_text, save


def outcomes(tmp_path, data):
    results = courseware.grade(save(tmp_path / "in" / "all.zip", data).parent)
    return {
        x.file.partition("all.zip")[2]: x.errors[0].message if x.errors else x.gate for x in results
    }


def test_folders_litter_and_odd_names(tmp_path):
    names = ["a/b/ada.toml", "__MACOSX/a/._ada.toml", "c\\bo.toml", "ZoXX.toml", "../up.toml"]
    data = zipped(dict.fromkeys(names, answer_text()) | {"a/": "", "scan.pdf": "%PDF"})
    assert outcomes(tmp_path, data.replace(b"ZoXX", "Zoë".encode())) == dict.fromkeys(
        ["/a/b/ada.toml", "/c/bo.toml", "/Zoë.toml", "/../up.toml"], "met"
    )
    assert [path.name for path in tmp_path.rglob("*.*")] == ["all.zip"]


def test_each_bad_member_is_an_error_of_its_own(tmp_path):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("good.toml", answer_text())
        archive.writestr("damaged.toml", answer_text(learner="XXXX"))
        archive.writestr("locked.toml", answer_text())
        archive.getinfo("locked.toml").flag_bits |= 1
        archive.writestr("large.toml", " " * 2**21, zipfile.ZIP_DEFLATED)
        archive.writestr("unusual.toml", answer_text(), zipfile.ZIP_BZIP2)
        archive.writestr("inner.zip", zipped({}))
    found = outcomes(tmp_path, stream.getvalue().replace(b"XXXX", b"YYYY"))
    assert found.pop("/good.toml") == "met"
    causes = ["damaged", "inside a zip", "1 MB limit", "password", "unusual"]
    assert all(cause in said for cause, said in zip(causes, found.values(), strict=True))


@pytest.mark.parametrize("limit", ["MAX_MEMBERS", "MAX_UNPACKED"])
def test_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(archives, limit, 1)
    found = outcomes(tmp_path, zipped(dict.fromkeys(["a.toml", "b.toml"], answer_text())))
    assert "over the limit" in found[""]


def test_a_damaged_zip(tmp_path):
    found = outcomes(tmp_path, zipped({"a.toml": answer_text()})[:-30])
    assert found == {"": "This zip is damaged. Download it again."}
