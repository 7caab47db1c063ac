"""One field for each form of answer. A field holds what is typed, and draws it as text."""
