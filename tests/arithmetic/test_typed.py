from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from courseware.arithmetic.typed import Unreadable, read_number


@pytest.mark.parametrize(
    "text",
    [
        *[".013", " 0.013 ", "0,013", ",013", "1.3e-2", "1,3E-2", "1.3%", "1.3 %", "13/1000"],
        *["α = 0.013", "alpha=0.013", "α₂ ≈ 0.013", "=0.013", "+0.013", "00.013", "013/1000"],
        *["(0.192 − 0.166) ÷ 2", "[0,192 – 0,166] / 2", "0.026 × 0.5", "1.3 x 10^-2"],
        *["1.3·10⁻²", "０．０１３", "0.013\u200b", "\xa00.013", "(19.2% - 16.6%)/2", "2.6%/2"],
        *["(19.2-16.6)%/2", "½ * 0.026", "sqrt(0.000169)", "√0.000169", "√(0.000169)"],
    ],
)
def test_reads_what_a_person_sees(text):
    assert read_number(text).value == F(13, 1000)


@pytest.mark.parametrize(
    ("text", "value"), [("2²", 4), ("-2^2", -4), ("2^-1", F(1, 2)), ("1,5", F(3, 2)), ("5.", 5)]
)
def test_other_spellings(text, value):
    assert read_number(text).value == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("16,000", "could be 16 or 16000"),
        ("1,234,567", "not one number"),
        ("0.013.", "not one number"),
        ("nan", "not a finite"),
        ("-Inf", "not a finite"),
        ("true", "not a finite"),
        ("3-e10", "word or a name"),
        ("1/0", "divides by zero"),
        ("0^-1", "divides by zero"),
        ("1e-960000000", "±100"),
        ("9**9**9", "±100"),
        ("(9^99)^99", "too many digits"),
        ("price(T1, T2)", "word or a name"),
        ("T1.error", "word or a name"),
        ("1_3", "no meaning"),
        ("1 000", "one sign"),
        ("1½", "sign is missing"),
        ("2(3)", "sign is missing"),
        ("(1", "brackets"),
        ("1)", "brackets"),
        ("7//2", "one sign"),
        ("2.6/2%", "Add brackets"),
        ("0.016/3 = 0.0053", "equals sign"),
        ("√(-1)", "root"),
        ("1₀", "plain digit"),
        ("<b>", "no meaning"),
        ("1" * 201, "200 characters"),
        ("-", "cannot be read"),
    ],
)
def test_says_why_it_cannot_read(text, cause):
    with pytest.raises(Unreadable, match=cause):
        read_number(text)


@pytest.mark.parametrize("text", ["28", "28%", "28 points", "28 Percentage points", "99% - 71%"])
def test_points(text):
    assert read_number(text, "points").value == 28


@pytest.mark.parametrize(
    "text", ["56% * 50%", "14% / 50%", "100% × (80% − 52%)", "(30% + 26%) / 2"]
)
def test_arithmetic_on_percentages_gives_the_percentage_that_a_person_sees(text):
    assert read_number(text, "points").value == 28


@pytest.mark.parametrize(
    ("text", "places"), [("0.0130", 4), ("1.3%", 3), ("8.7e-3", 4), ("12", 0), ("13/1000", None)]
)
def test_precision(text, places):
    assert read_number(text).places == places


@pytest.mark.parametrize("text", ["£54", "54 £", "£80 - £26"])
def test_money(text):
    assert read_number(text, "£").value == 54


@given(st.integers(-(10**9), 10**9), st.integers(1, 10**9))
def test_any_ratio_is_exact(top, bottom):
    assert read_number(f"{top} ÷ {bottom}").value == F(top, bottom)


@given(st.text("0123456789.,+-*/^()%e√²x= ", max_size=12) | st.text(max_size=8))
def test_any_text_is_a_number_or_has_a_cause(text):
    try:
        outcome = read_number(text).value
    except Unreadable as error:
        outcome = str(error)
    assert isinstance(outcome, F) or outcome.endswith(".")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("0·03", "0.03"), ("-0·04", "-0.04"), ("12·5", "12.5"), ("1·3%", "0.013")],
        *[("α = 0·013", "0.013"), ("(0·192 − 0·166)/2", "0.013"), ("1·05 - 1", "0.05")],
        *[("1·3 × 10⁻²", "0.013"), ("1·3·10^-2", "0.013"), ("1·3e-2", "0.013"), ("0⋅5", "0.5")],
        *[("2·10^-2", "0.02"), ("2 · 3", "6"), ("2·3·4", "24"), ("2·0.5", "1"), ("2·(3)", "6")],
        *[("0.15 + 3·2", "6.15"), ("1.3 x 10-2", "0.013"), ("1,3×10−2", "0.013")],
        *[("1.3*10 -2", "0.013"), ("1·3 x 10-2", "0.013"), ("3 * 10 - 2", "28"), ("10-2", "8")],
        *[("(3*10)-2", "28"), ("3*10-2.5", "27.5"), ("3*100-2", "298")],
    ],
)
def test_raised_dots_and_flattened_powers(text, value):
    assert read_number(text).value == F(value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2·3/100", r"2\.3 or 2 \* 3"),
        ("5 x 10-3", r"Type 10\^-3"),
        ("5·10-3", r"Type 10\^-3"),
        ("1.3 x 10 - 2", r"Type 10\^-2"),
        ("(1.3 x 10+2)/2", r"Type 10\^\+2"),
        ("log(8)", "any base"),
        ("log2 9/14", "in brackets"),
        ("ln", "in brackets"),
        ("ln()", "brackets"),
        ("ln(0)", "above 0"),
        ("log2(-1)", "above 0"),
        ("exp(101)", "±100"),
    ],
)
def test_what_could_mean_two_things_is_not_guessed(text, cause):
    with pytest.raises(Unreadable, match=cause):
        read_number(text)


@pytest.mark.parametrize(
    "text",
    [
        *["1 - 72%", "100 × (99% − 71%)", "(99% - 71%) * 100", "(1 - 72%) * 100", "100 * 28%"],
        *["100 - 72%", "99% - 71", "(99 - 71)%", "2 * 14%", "56% / 2", "56/2 %", "100*14/50%"],
        *["(0.99 - 0.71) * 100%", "100 * (0.99 - 0.71) %", "50% * (1 - 44%)", "1 - 72 percent"],
        *["14% / (2 * 25%)", "28% points", "28 per cent", "(1 - 44%) / 2", "100% - 72%"],
    ],
)
def test_percentages_mixed_with_bare_numbers(text):
    assert read_number(text, "points").value == 28


@pytest.mark.parametrize("text", ["0.99 - 71%", "29% - 1", "50% * 56", "56 * 50%"])
def test_a_mixture_with_two_readings_says_so(text):
    with pytest.raises(Unreadable, match="two ways"):
        read_number(text, "points")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("log2(8)", 3), ("LOG10(1000)", 3), ("log₂(½)", -1), ("ln(1)", 0), ("exp(0)", 1)],
        *[("abs(2 - 5)", 3), ("SQRT(abs(-9))", 3), ("log2(4)^2", 4), ("log₁₀(10)", 1)],
        ("-(9/14)*log2(9/14) - (5/14)*log2(5/14)", 0.9402859586706311),
    ],
)
def test_functions(text, value):
    assert float(read_number(text).value) == pytest.approx(value, abs=1e-15)


@given(
    st.lists(st.sampled_from([*"0125.·%-+*/^() ", "10", "100", "ln", "log2", "sqrt"]), max_size=9)
)
def test_any_answer_in_points_is_a_number_or_has_a_cause(pieces):
    try:
        outcome = read_number("".join(pieces), "points").value
    except Unreadable as error:
        outcome = str(error)
    assert isinstance(outcome, F) or outcome.endswith(".")
