"""Every command, under options that change the ladder and the wild face."""

import json
import re
import shlex

import pytest

from dudo.games._internal import OPTIONS, RULES
from support.linear_program import exact_value

COMMANDS = [
    "verify 2v1",
    "match 2v1",
    "query --hand 3 --against 2 --bids 1x2 --effort 0.01",
    "review --hand 2,3 --against 1 --seat opener --bids '1x2 2x3 dudo' --effort 0.01",
    "grade casual 2v1",
    "chart 2v1",
    "export 2v1 --bids 1x2",
    "odds 2x2 --dice 3",
]


@pytest.mark.parametrize(
    "rules", ["perudo+ones-lowest+face-first", "no-ace-bids+last-die-no-wilds"]
)
def test_every_command_takes_the_options(run, rules):
    game = "--rules", rules, "--sides", 3, "--json"
    solved = json.loads(run("solve", "2v1", "--exact", *game)[1])
    top, bottom = map(int, solved["value"].split("/"))
    in_force = "no-wilds" if "last-die" in rules else rules
    assert top / bottom == pytest.approx(exact_value(in_force, (2, 1), 3), abs=1e-7)
    for command in COMMANDS:
        status, output, errors = run(*shlex.split(command), *game)
        assert status == 0, (command, errors)
        assert json.loads(output)


def test_the_help_names_every_rule_set_and_house_rule(run):
    words = re.findall(r"[\w-]+", re.sub(r"-\n +", "-", run("odds", "--help")[1]))
    assert {*RULES, *OPTIONS} <= set(words)
