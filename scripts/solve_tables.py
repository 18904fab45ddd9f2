"""Rebuild the shipped first rounds of three to six. It resumes from its checkpoints in build/."""

import dudo
from dudo._cli.progress import round_progress
from dudo._policy import store
from dudo.games._internal import parse_round
from project import ROOT

GAPS = {"5v5v5": 5e-3, "5v5v5v5": 1e-3, "5v5v5v5v5": 1e-3, "5v5v5v5v5v5": 2e-3}


def main() -> None:
    store.make_folder(folder := ROOT / "build" / "tables")
    for matchup, gap in GAPS.items():
        name = store.file_name(round := parse_round(matchup))
        state = folder / f"{name}.checkpoint"
        with round_progress(round) as show:
            policy = dudo.solve(matchup, gap=gap, callback=show, checkpoint=state, resume=True)
        if policy.method.stopped == "interrupt":
            return
        policy.save(store.SHIPPED_TABLES / name)


if __name__ == "__main__":
    main()
