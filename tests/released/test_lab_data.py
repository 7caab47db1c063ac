"""A lab reads its author's data as the first release did, so that its keys stay the same."""

from courseware.subject.labs.data import load_data


def test_brackets_stay_text_and_a_point_stays_a_decimal(tmp_path):
    rows = ["code\tsize\ty", "(1)\t2.267\ta", "(2)\t681\tb", "(1)\t3.125\ta", "(3)\t12\tb"]
    (file := tmp_path / "data.tsv").write_text("\n".join(rows))
    data = load_data(file, "y", ["code", "size"])
    assert data.levels == {0: ("(1)", "(2)", "(3)")}
    assert data.X[:, 1].tolist() == [2.267, 681, 3.125, 12]
