"""The mean seconds of advice at 5v5 where it must re-solve, with the kernels loaded."""

import time

import dudo

BIDDINGS = "1x2 1x3 1x4", "1x5 2x3", "2x4 2x6", "2x3 3x3 3x5", "1x6 2x2 3x4", "2x5 3x5 4x2"

policy = dudo.load("5v5")
dudo.advise(policy, "12446", "1x2 8x3", effort=0.01)
start = time.perf_counter()
for bids in BIDDINGS:
    assert dudo.advise(policy, "12446", bids).uncertainty > 0, bids
print((time.perf_counter() - start) / len(BIDDINGS))
