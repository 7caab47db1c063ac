import pytest

from tests.samples import lesson_with, pose

FIXTURES = """
[fixtures.models]
kind = "scores"
columns = { name = "Model", train_error = "Training", test_error = "Test" }
rows = [
  { name = "A", train_error = 0.1, test_error = 0.3 },
  { name = "B", train_error = 0.2, test_error = 0.25 },
]
[fixtures.depths]
kind = "scores"
columns = { depth = "Depth", error = "Error" }
rows = [{ name = "low", depth = 2, error = 0.4 }, { name = "high", depth = 6, error = 0.15 }]
[fixtures.trip]
kind = "parameters"
labels = { d = "Distance (km)", t = "Time, in hours", n = "Number of stops, N" }
values = { d = 60, t = 4, n = 2, spare_time = 1 }
"""


@pytest.mark.parametrize(
    ("key", "steps"),
    [
        ("A.test_error", ["For A: Test = 0.3"]),
        ("A['test_error']", ["For A: Test = 0.3"]),
        ("A.test_error - A.train_error", ["For A: Test − Training = 0.3 − 0.1 = 0.2"]),
        ("A.test_error - B.test_error", ["Test (A) − Test (B) = 0.3 − 0.25 = 0.05"]),
        ("1 - high.error", ["For Depth = 6: 1 − Error = 1 − 0.15 = 0.85"]),
        ("high.depth", []),
        ("d / (t + trip.spare_time)", ["Distance ÷ (Time + spare time) = 60 ÷ (4 + 1) = 12"]),
        ("max(n, 3) * a", ["max(N, 3) × a = max(2, 3) × 6 = 18"]),
        ("count(models)", ["Counting A and B gives 2."]),
        ("rises(models.train_error) + a", ["1 + a = 1 + 6 = 7"]),
        (
            "A.test_error - min(models.test_error)",
            ["The least of 0.3 and 0.25 = 0.25", "Test (A) − 0.25 = 0.3 − 0.25 = 0.05"],
        ),
    ],
)
def test_working_uses_the_words_on_the_screen(key, steps):
    lesson = lesson_with(f'kind = "number"\nkey = "{key}"', fixtures=FIXTURES)
    assert pose(lesson).questions["q1"].working() == steps


def test_an_answer_is_rounded_once():
    assert pose().questions["price-1"].solution() == [
        "error added ÷ leaves given up = (0.166 − 0.150) ÷ (8 − 5) = 0.016 ÷ 3",
        "Answer: ≈ 0.00533333",
    ]
