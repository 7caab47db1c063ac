"""The class's secret, and the personal links that are made from it."""

import hmac
import secrets
from collections.abc import Iterable

from courseware.classroom.folder import SERVED_WORK, Classroom
from courseware.classroom.records import Record
from courseware.files import Fault, InputError

INSTRUCTOR = ""  # Stands among the learners' ids.


class Secret:
    def __init__(self, room: Classroom) -> None:
        with room.records.changing("secret") as record:
            if not record and (room.folder / SERVED_WORK).exists():
                message = (
                    f"This lacks the secret that says whose work is in {SERVED_WORK}. "
                    "Restore it from a backup."
                )
                raise InputError(Fault(str(room.records.path), None, message))
            self._key = bytes.fromhex(record.setdefault("key", secrets.token_hex(32)))

    def variant(self, learner: str, number: int) -> str:
        """That of a learner's first, second or later set of numbers. No learner may see it."""
        return self._derived(f"variant {number} {learner}")

    def tokens(self, links: Record) -> dict[str, str]:
        """The token of each person in a record of links, by their id."""
        revoked = links["revoked"]
        return {id: self._derived(f"link {revoked.get(id, 0)} {id}") for id in links["names"]}

    def _derived(self, text: str) -> str:
        return hmac.digest(self._key, text.encode(errors="surrogatepass"), "sha256")[:16].hex()


def update_links(room: Classroom, revoked: Iterable[str] = ()) -> Record:
    """Record that links work for today's roster only, and give these people new ones."""
    with room.records.changing("links") as links:
        names = {id: str(learner) for id, learner in room.roster.learners.items()}
        links["names"] = names | {INSTRUCTOR: "The instructor"}
        counts = links.setdefault("revoked", {})
        for id in revoked:
            counts[id] = counts.get(id, 0) + 1
    return links
