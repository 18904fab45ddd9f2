"""A strategy that fits on one printed card. docs/chart.md shows how to use one.

`layout` says which cell of the card applies in each position, and `card` holds what is in the
cells. `search` fills them in, `figures` evaluates the result, and `sheet` puts it into words.
`pocket` is a simpler card: a few fixed rules for any round.
"""
