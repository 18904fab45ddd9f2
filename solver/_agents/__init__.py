"""Agents: anything that plays a round.

`agent` has the one protocol by which the other packages ask an agent for its moves, and
`adapters.agent_for` turns whatever a user gives into it. `rule` and `person` are the built-in
players, which `names` and `players` look up. `fitted` is the model of a real person: `fitting`
finds its weights from their `likelihood`, and `portrait` puts it into words.
"""
