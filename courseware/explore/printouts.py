"""Recognise the text that rpart or scikit-learn printed, and pass it to its reader."""

import re

from courseware.explore import cp_table, export_text, rpart
from courseware.explore.model import Pruning, Settings
from courseware.explore.printed import refuse
from courseware.files.delimited import text_of

MAX_BYTES = 10 * 2**20
SPACE = rb'[^\w\r\n,;"]{1,40}'  # Any kind of space, in any encoding.
# The lines that only print(fit), printcp(fit) or export_text writes.
SIGNS = re.compile(
    rb"1\)_root_\d+_\d|node\),_split,_n,|CP_nsplit_rel|Root_node_error:"
    rb"|\|-{1,40}+_(?:weights:|class:|value:|[^\n|]{1,200}<=_[-\di])".replace(b"_", SPACE)
)
COLOUR_CODE = r"\x1b\[[\d;]{0,20}m"
NOT_USED = "Options for growing a tree are not used: this one has been grown already."


def is_printout(content: bytes) -> bool:
    # Without its zero bytes, the UTF-16 that PowerShell saves is plain enough to recognise.
    return bool(SIGNS.search(content[: 2**20].replace(b"\0", b"").replace(b"\r", b"\n")))


def read_printout(file: str, content: bytes, settings: Settings | None = None) -> Pruning:
    """Of a tree and a cp table, the tree is read, since it gives the exact path."""
    if len(content) > MAX_BYTES:
        refuse(file, None, f"This is over the limit of {MAX_BYTES >> 20} MB. Print a smaller tree.")
    text = re.sub(r"\r\n?", "\n", re.sub(COLOUR_CODE, "", text_of(content)))
    text = re.sub(r"[^\S\n ]|[\u200b\ufeff]", " ", text)
    unused = settings = settings or Settings()
    if export_text.START.search(text):
        pruning = export_text.read(file, text, settings)
        unused = settings._replace(by="error", criterion=None)
    elif cp_table.START.search(text) and not rpart.ROOT.search(text):
        pruning = cp_table.read(file, text)
    else:
        pruning = rpart.read(file, text)
        if cp_table.START.search(text):
            note = "The cp table is passed over. Save it alone to see its cross-validated errors."
            pruning = pruning._replace(notes=[*pruning.notes, note])
    return pruning if unused == Settings() else pruning._replace(notes=[*pruning.notes, NOT_USED])
