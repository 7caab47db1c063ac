"""The course in a browser, and the interface that a terminal reaches over HTTP."""
