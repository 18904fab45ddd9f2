"""What to do in a position, and why.

`advice` is the answer at any table, `grade` that for one move, and `reasons` their words, which
rest on an `outlook`: what the player knows. For two players, `position` holds the beliefs, `values`
values each action against the stored opponent, `resolve` solves a position afresh, and `advise`
combines the three. `against` is for one known opponent.
"""
