"""The search's array work on an NVIDIA GPU. Importing any module here needs the `gpu` extra.

The tree and the learner are the CPU's, with their arrays on the card. A kernel is a function of one
item, and no item reads what another of the same launch writes. So there are no atomics, and the
result does not depend on the order in which the card takes the items.
"""
