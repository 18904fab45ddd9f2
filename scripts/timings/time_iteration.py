"""CHECKPOINT: the sequences of its larger tree, and the seconds of an iteration on one thread."""

import json
import sys
import timeit
from pathlib import Path

from dudo._engine.backend import never
from dudo._solving import checkpoint

ITERATIONS = 8

search = checkpoint.restore(Path(sys.argv[1])).search
sequences = len(search.tree.hand) + len(search.tree.decision) - 1  # raises, and challenges
seconds = timeit.repeat(
    lambda: search.iterate(ITERATIONS, never, lambda *_: None), repeat=5, number=1
)
print(json.dumps([sequences, min(seconds) / ITERATIONS]))
