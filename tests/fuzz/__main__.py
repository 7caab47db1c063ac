"""Fuzz the readers: python -m tests.fuzz [--seconds S] [--seed N] [TARGET...]

Anything but a clear refusal is a finding, and so is a case that takes more than a few seconds.
"""

import logging
import random
import signal
import sys
import time
import traceback
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.fuzz.targets import TARGETS

PATIENCE = 5


class Hang(BaseException):
    pass


def hang(*_):
    raise Hang


def fuzz(target, seconds, rng, folder):
    found, count, end = set(), 0, time.monotonic() + seconds
    while time.monotonic() < end:
        case, run = target(rng, folder)
        count += 1
        signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
        try:
            run()
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # noqa: BLE001 (any error is what is looked for)
            frames = traceback.extract_tb(error.__traceback__)
            last = [frame for frame in frames if "courseware" in frame.filename][-1:] or frames[-1:]
            if (place := (type(error), last[0].filename, last[0].lineno)) not in found:
                found.add(place)
                print(f"{place[0].__name__} at {place[1]}:{place[2]}: {ascii(str(error))[:200]}")
                print(f"  {ascii(case)[:600]}", flush=True)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    print(f"{target.__name__}: {count:,} cases, {len(found)} findings", flush=True)
    return len(found)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=float, default=60, help="for each target")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    logging.disable()
    signal.signal(signal.SIGVTALRM, hang)
    with TemporaryDirectory() as scratch:
        findings = [
            fuzz(TARGETS[name], args.seconds, random.Random(args.seed), Path(scratch))
            for name in args.targets or TARGETS
        ]
    sys.exit(any(findings))
