"""From the bounds of rounds to those of the whole match.

`chain` does the arithmetic. `starts` finds or solves the rounds that it needs. `quick` solves
those that a player is waiting for. `estimate` is for a table, which has no such bounds.
"""
