"""Write lessons for other systems. A target is one module with `export(batch)`, and a line here.

`export` returns the file's bytes, and tells `batch.note` of all that its target cannot express.
"""

TARGETS = {
    "moodle": "Moodle XML, to import into a question bank",
    "canvas": "a QTI 1.2 zip, to import as a quiz",
    "gradescope": "an autograder zip",
    "worksheet": "an HTML page to print",
}
