"""Random draws that are the same on every platform and in every version of numpy.

numpy promises that only of a bit generator's raw output, so everything here is made from that.
"""

from functools import lru_cache
from hashlib import blake2b
from typing import TypeAlias

import numpy as np

from courseware.trees.arrays import Array, Floats, Ints

Seed: TypeAlias = int | str | tuple["Seed", ...]


def derive(seed: Seed) -> int:
    """A 64-bit number from a whole number, text, or a tuple such as `(variant, "noise", 3)`."""
    if isinstance(seed, tuple):
        text = "tuple " + " ".join([str(derive(part)) for part in seed])
    elif isinstance(seed, str):
        text = "text " + seed
    elif isinstance(seed, (int, np.integer)):
        text = f"number {int(seed)}"
    else:
        raise ValueError(f"a seed is a whole number, text or a tuple of them, not {seed!r}")
    return _digest(text)


@lru_cache(maxsize=1024)
def _digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "big")


def bits(seed: Seed, shape: int | tuple[int, ...]) -> Array:
    """Words of 64 fair bits."""
    return np.random.PCG64(derive(seed)).random_raw(shape)


def uniform(seed: Seed, shape: int | tuple[int, ...]) -> Floats:
    """Numbers from 0 up to, but not including, 1."""
    return (bits(seed, shape) >> np.uint64(11)) * 2.0**-53


def permutation(seed: Seed, rows: int) -> Ints:
    return np.argsort(bits(seed, rows), kind="stable")


def bootstrap(seed: Seed, rows: int) -> Ints:
    """As many row numbers as there are rows, drawn with replacement."""
    return (uniform(seed, rows) * rows).astype(np.intp)


def folds(seed: Seed, rows: int, count: int) -> Ints:
    """Each row's fold, from 0. The folds differ in size by one row at most."""
    if not 2 <= count <= rows:
        raise ValueError(f"folds must be from 2 to the number of rows ({rows}), not {count}")
    return permutation(seed, rows) % count


def split(seed: Seed, rows: int, held_out: int) -> tuple[Ints, Ints]:
    """The training rows and `held_out` other rows, each in rising order."""
    if not 0 <= held_out < rows:
        raise ValueError(f"held_out must be from 0 to {rows - 1}, not {held_out}")
    order = permutation(seed, rows)
    return np.sort(order[held_out:]), np.sort(order[:held_out])


def scramble(words: Array) -> Array:
    """A hash of each 64-bit word: the finaliser of SplitMix64."""
    for shift, factor in _ROUNDS:
        words = words ^ (words >> shift)
        words *= factor
    words ^= words >> _LAST_SHIFT
    return words


def lots(keys: Array, count: int) -> Array:
    """For each scrambled key, a column of `count` positive numbers in random order."""
    drawn: Array = _salts(count) * (keys | _ONE)
    return drawn


# Arrays of no dimensions are quicker operands than scalars.
_ROUNDS = [
    (np.array(shift, dtype=np.uint64), np.array(factor, dtype=np.uint64))
    for shift, factor in [(30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)]
]
_LAST_SHIFT, _ONE = np.array(31, dtype=np.uint64), np.array(1, dtype=np.uint64)


@lru_cache(maxsize=16)
def _salts(count: int) -> Array:
    return scramble(np.arange(1, count + 1, dtype=np.uint64))[:, None] | _ONE
