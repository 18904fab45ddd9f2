"""Exact evaluation of any agent, within a `budget`.

`walk` visits the positions that agents get to, for `head_to_head` and any other expected value.
`response_tree` finds a `best_response`, and `questions` chooses what it asks when it cannot ask
everything. `last_bid_play` and `last_bid` are shortcuts for the two, for agents that look only at
the last bid. `leaks` says where an agent loses, and `sampling` plays dealt rounds.
"""
