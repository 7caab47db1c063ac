"""Read and write files as people save them."""

from courseware.files.faults import Fault, InputError, suggest

__all__ = ["Fault", "InputError", "suggest"]
