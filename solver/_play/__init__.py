"""Playing a match, and grading it.

`session` is a live match, which the terminal and the browser both drive. It asks `seat` for the
computer's moves and for advice, and `endings` how a round at a real table may have ended.
`player` is the solver as a player, and `bot` the same for OpenSpiel. `review` grades a player's
moves in a round, and `match_review` over whole matches, which `record_file` saves. `words` and
`review_words` have the sentences that both front ends show.
"""
