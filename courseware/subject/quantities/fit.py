"""Reading a model's fit from its training and validation scores."""

from fractions import Fraction

from courseware.arithmetic.display import equals, plain
from courseware.arithmetic.operations import FormulaError, square_root
from courseware.course.quantities.base import Quantity, Ratios, Slip, Slips, long_shots, quotients
from courseware.course.values import Record
from courseware.figures import Bar, Bars, Table

APART = "How far apart are the two scores?"
PARTS = "Which three parts add up to the test error?"

ONE_SCORE = Slip("one-score", f"That is one of the scores. {APART}")
FROM_PERFECT = Slip(
    "from-perfect", f"That is one score's error, its distance from perfect. {APART}"
)
RELATIVE = Slip("relative-change", f"That is a share of a score, and not points. {APART}")
COMBINED = Slip("scores-combined", f"That combines the scores without subtracting them. {APART}")
MIXED_KINDS = Slip(
    "error-and-accuracy", "That sets an error against an accuracy. Are both of one kind?"
)
OTHER_ROW = Slip("wrong-row", "That takes a score from another row. Which row is asked about?")
BORROW = Slip("borrow", "The tens are out by one. Does adding it back give the training score?")

NOISE_LEFT_IN = Slip("noise-left-in", f"That still holds the noise. {PARTS}")
BIAS_LEFT_IN = Slip("bias-left-in", f"That still holds the bias². {PARTS}")
SQUARED_AGAIN = Slip("squared-again", "That squares a part. Is it not squared already?")
ROOTED = Slip("square-root", "That takes a square root. Which parts add up as they stand?")
ADDED = Slip("part-added", "That adds a part to the total. Is it in the total already?")
KNOWN_PARTS = Slip("known-parts", "That is made of the parts that were given. What is left over?")
TOTAL = Slip("total", f"That is the whole test error. {PARTS}")
SHARE = Slip("share", "That is a ratio. How much of the test error is left, as an amount?")
MULTIPLIED = Slip("multiplied", f"That multiplies two of the numbers. {PARTS}")


@Quantity
def gap(model: Record) -> Fraction:
    """A row's `train` less its `validation`, in points. Both are accuracies from 0 to 1."""
    if not 0 <= model["train"] <= 1 or not 0 <= model["validation"] <= 1:
        raise FormulaError(f"{model.name} needs accuracies from 0 to 1. Write 99% as 0.99.")
    points: Fraction = 100 * (model["train"] - model["validation"])
    return points


@gap.working
def _gap_working(model: Record) -> str:
    train, validation = (plain(100 * model[key]) for key in ("train", "validation"))
    return f"training − validation = {train} − {validation} {equals(gap(model))} points"


@gap.slips
def _gap_slips(model: Record) -> Slips:
    if model["train"] < 1:
        yield FROM_PERFECT, 100 - 100 * model["validation"]


@gap.rare_slips
def _gap_rare_slips(model: Record) -> Slips:
    train, validation, points = 100 * model["train"], 100 * model["validation"], gap(model)
    ratios = [
        *((ONE_SCORE, score, 1) for score in (train, validation)),
        (FROM_PERFECT, 100 - train, 1),
        *((COMBINED, train + validation, n) for n in (1, 2)),
        *((RELATIVE, n * points, train) for n in (100, 1)),
    ]
    far = [
        *((COMBINED, 200 - train - validation, n) for n in (1, 2)),
        (MIXED_KINDS, train + validation - 100, 1),
        *((RELATIVE, n * points, validation) for n in (100, 1)),
        (RELATIVE, 200 * points, train + validation),
        *((COMBINED, n * validation, train) for n in (100, 1)),
        *((COMBINED, n * train, validation) for n in (100, 1)),
        (COMBINED, 100 - validation, 100 - train),
    ]
    rows = model.owner.rows if model.owner else []
    for other in rows if len(rows) <= 8 else ():  # In a long table, any number is some row's.
        ratios.append((OTHER_ROW, gap(other), 1))
    if len(rows) > 1:
        at = next(index for index, row in enumerate(rows) if row is model)
        for other in rows[max(at - 1, 0) : at + 2]:
            far.append((OTHER_ROW, train - 100 * other["validation"], 1))
            far.append((OTHER_ROW, 100 * other["train"] - validation, 1))
    if train % 10 < validation % 10:
        ratios.append((BORROW, points + 10, 1))
    return [*quotients(ratios), *long_shots(far)]


@Quantity
def diagnosis(model: Record, level: Fraction, widest: Fraction) -> str:
    """'overfit' if the gap is over `widest` points, or else 'underfit' or 'good'.

    A good model reaches `level`, from 0 to 1, on the validation rows.
    """
    if gap(model) > widest:
        return "overfit"
    return "good" if model["validation"] >= level else "underfit"


@diagnosis.working
def _diagnosis_working(model: Record, level: Fraction, widest: Fraction) -> str:
    return {
        "overfit": "The gap is wide ({}).",
        "underfit": "The gap is small ({}), and both scores are low.",
        "good": "The gap is small ({}), and both scores are high.",
    }[diagnosis(model, level, widest)].format(_gap_working(model))


@Quantity
def variance_part(mse: Fraction, bias_squared: Fraction, noise: Fraction) -> Fraction:
    """The variance in a test error under squared loss: MSE − bias² − noise."""
    if min(bias_squared, noise) < 0 or bias_squared + noise > mse:
        raise FormulaError("bias² and noise are parts of the MSE: from 0, and no more than it.")
    return mse - bias_squared - noise


@variance_part.working
def _variance_working(mse: Fraction, bias_squared: Fraction, noise: Fraction) -> str:
    terms = " − ".join(map(plain, (mse, bias_squared, noise)))
    return f"MSE − bias² − noise = {terms} {equals(variance_part(mse, bias_squared, noise))}"


@variance_part.slips
def _variance_slips(mse: Fraction, bias_squared: Fraction, noise: Fraction) -> Slips:
    if noise:
        yield NOISE_LEFT_IN, mse - bias_squared
    if bias_squared:
        yield BIAS_LEFT_IN, mse - noise
        yield ADDED, mse + bias_squared + noise
    if bias_squared not in (0, 1):
        yield SQUARED_AGAIN, mse - bias_squared**2 - noise


@variance_part.rare_slips
def _variance_rare_slips(mse: Fraction, bias_squared: Fraction, noise: Fraction) -> Slips:
    bias, left = bias_squared, variance_part(mse, bias_squared, noise)
    yield from ((ADDED, mse + sign * (bias - noise)) for sign in (1, -1))
    yield from ((KNOWN_PARTS, bias + noise), (TOTAL, mse), (SQUARED_AGAIN, mse - bias - noise**2))
    yield from ((ROOTED, mse - square_root(bias) - noise), (ROOTED, square_root(left)))
    squared = (mse - bias**2 - noise**2, mse**2 - bias - noise, mse - bias**2, left**2)
    far: Ratios = [
        *((ADDED, mse + part, 1) for part in (bias, noise)),
        *((KNOWN_PARTS, value, 1) for value in (bias, noise, abs(bias - noise))),
        *((SQUARED_AGAIN, value, 1) for value in squared),
        (ROOTED, square_root(mse) - bias - noise, 1),
        *((MULTIPLIED, value, 1) for value in (mse - bias * noise, mse - 2 * bias - noise)),
        (SHARE, left, mse),
        (SHARE, mse, bias + noise),
        (SHARE, mse - noise, bias),
    ]
    yield from long_shots(far)


@Quantity
def error_parts(mse: Fraction, bias_squared: Fraction, noise: Fraction) -> Bars:
    """A test error's bias², variance and noise, as bars."""
    variance = variance_part(mse, bias_squared, noise)
    parts = {"bias²": bias_squared, "variance": variance, "noise": noise}
    bars = [Bar(name, [float(part)], plain(part)) for name, part in parts.items()]
    title = "Where the test error comes from"
    table = Table(title, ["Part", "Size"], [[bar.name, bar.label] for bar in bars])
    return Bars(title, ["squared error"], {f"Test MSE {plain(mse)}": bars}, table)
