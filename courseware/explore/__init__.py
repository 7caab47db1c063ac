"""The pruning playground apart from any screen, and lessons written from data.

`data_file` and `printouts` read the input, `model` finds its pruning path, `views` draws that, and
`from_data` makes a lesson of it. Models are fitted and scored by the code that the labs use.
"""
