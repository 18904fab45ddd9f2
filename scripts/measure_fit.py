"""Cross-validate the model of a person on a record of matches, for docs/measurements.md.

Each match's other player is predicted from all the other matches. The fit starts from no typical
person, since that was itself fitted to the published matches. It also prints the weights that all
the matches give, which is where `TYPICAL` comes from.
"""

import math
import sys
from pathlib import Path

import numpy as np

from dudo._agents.fitted import TYPICAL
from dudo._agents.fitting import evidence_in, likeliest_weights
from dudo._agents.likelihood import Explanation
from dudo.games._internal import read_record


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("Give the path of a record in which every hand was seen.")
    record, neutral = read_record(Path(sys.argv[1])), np.zeros(len(TYPICAL))
    fitted = guessed = moves = 0.0
    for held_out in record.matches:
        others = [state for match in record.matches if match is not held_out for state in match]
        weights = likeliest_weights(evidence_in(others, mine=False)[0], neutral)
        for evidence in evidence_in(held_out, mine=False)[0]:
            fitted -= Explanation(evidence, weights).log_likelihood / math.log(2)
            guessed -= Explanation(evidence, neutral).log_likelihood / math.log(2)
            moves += len(evidence.action)
    print(f"{len(record.matches)} matches, {moves:.0f} moves")
    print(
        f"Bits a move: {fitted / moves:.2f} by the model, {guessed / moves:.2f} by a uniform guess"
    )
    weights = likeliest_weights(evidence_in(record.rounds, mine=False)[0], neutral)
    print(dict(zip(TYPICAL, weights.round(1).tolist(), strict=True)))


if __name__ == "__main__":
    main()
