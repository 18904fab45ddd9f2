"""What to do in a position, and why.

`advice` is the answer at any table, `grade` that for one move, and `reasons` their words, which
rest on an `outlook`: what the player knows. For two players, `position` holds the beliefs, `values`
values each action against the stored opponent, `resolve` solves a position afresh, and `advise`
combines the three. `against`, `resolve_against` and `fixed_agent` are for one known opponent.
`table`, `table_position` and `table_resolve` are for three to six. Every re-solve searches through
`first_move`. `what_if` solves under a user's `suppositions`, and proves its `continuation`.
"""
