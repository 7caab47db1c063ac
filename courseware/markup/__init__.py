"""Write HTML (`pages`) and XML (`xml`) in which users' text stays text.

Both escape a `str`, and take a `markupsafe.Markup` as it is. `rich` is text with maths and
pictures in it, which `html` draws.
"""
