"""Records of matches (docs/records.md): `record` is the model, and writes it.

`reader` takes a text line by line. The `grammar`, or for a row the `sheet`, makes clauses of a
line, unless it is a `title`. `matches` follows the settings, and `round` makes a state of the
clauses, from the `players`, their `holdings`, their `seating` and the `moves`.
"""
