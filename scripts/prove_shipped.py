"""Rebuild the shipped proofs and their table: all of them, or those of the rounds named."""

import lzma
import sys
import time

import dudo
from dudo._files import writing
from dudo._match.chain import every_round
from dudo._policy import store
from dudo._policy.policy import profile_of
from dudo.games._internal import parse_round
from project import RESULTS, markdown, use_shipped_policies_only

ROUNDS = "1v1", "1v2", "2v1", "1v3", "3v1", "2v2"
SECONDS = 3600

PAGE = """# Exact values of `perudo` rounds

The opener's chance of winning the round under perfect play, with six-sided dice. In `2v1` the
opener has two dice and the responder one. Each value has a proof in [proofs](proofs), which
`dudo verify 2v1` checks. [Exact values](../docs/method.md#exact-values) gives the method.

{table}

`python scripts/prove_shipped.py` makes this page and the proofs.
"""


def prove(matchup: str) -> None:
    start, policy = time.process_time(), dudo.solve(matchup, exact=True, seconds=SECONDS)
    profile, method = profile_of(policy), policy.method
    if profile.proof is None:
        sys.exit(f"{matchup} is not proved: stopped by {method.stopped}")
    with writing(store.shipped_proof(profile.round)) as file:
        file.write(lzma.compress(profile.proof))
    print(f"{matchup}: {method.seconds:.1f} s, {time.process_time() - start:.1f} s of CPU")


def page() -> str:
    proved = [
        each for each in every_round(parse_round("5v5")) if store.shipped_proof(each).exists()
    ]
    values = {round: dudo.load(str(round)).value for round in proved}
    rows = [(round, f"{float(value):.12f}", value) for round, value in values.items() if value]
    return PAGE.format(table=markdown(["Round", "Rounded", "Exactly"], rows))


if __name__ == "__main__":
    use_shipped_policies_only()
    store.make_folder(store.PROOFS)
    for name in sys.argv[1:] or ROUNDS:
        prove(name)
        (RESULTS / "exact.md").write_text(page(), "utf-8")
