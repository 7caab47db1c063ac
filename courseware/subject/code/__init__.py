"""The judges of tree code: for each function, its calls, its right results and its usual bugs.

A variant's calls must never change, since saved results are judged against them. A golden test
pins them.
"""
