"""No verdict comes from a poor policy."""

import json
import shlex

import pytest

import dudo
from dudo._rulecheck import check, report

RULES = "--rules", "no-ace-bids", "--sides", 3


def answers(run, *words):
    status, output, errors = run("rule-check", *words, "--json")
    assert status == 0, errors
    found = json.loads(output)
    return [each["answer"] for each in found["verdicts"]], found["gap"], errors


def test_a_poor_stored_policy_is_solved_on(run, home):
    run("solve", "2v1", *RULES, "--iterations", 1)
    solved_on, gap, errors = answers(run, *RULES)
    assert "is solved first" in errors
    assert gap == pytest.approx(dudo.load(home / "no-ace-bids-d3-2v1.dudo").gap, abs=1e-8)
    assert gap < 1e-4
    assert answers(run, "2v1", *RULES) == (solved_on, gap, "Checking 2v1\n")


def test_a_poor_file_is_refused_with_the_command_that_mends_it(run, tmp_path):
    run("solve", "2v1", *RULES, "--iterations", 1, "--out", path := tmp_path / "my file.dudo")
    for words in ("rule-check",), ("plot", "rule-check", "--out", tmp_path / "a.png"):
        status, output, errors = run(*words, path)
        assert (status, output, "a verdict needs 0.002 or less" in errors) == (2, "", True)
    assert run(*shlex.split(errors.partition(": run dudo ")[2]))[0] == 0
    assert 0 < answers(run, path)[1] <= 2e-3


def test_results_of_a_poor_policy_are_neither_worded_nor_drawn(rough):
    results = check.shipped() | {"rounds": {"2v1": check.check_round(rough)}}
    for use in report.summary, report.verdicts, report.tables_by_round, dudo.plots.rule_check:
        with pytest.raises(dudo.DudoError, match="a verdict needs"):
            use(results)


def test_one_report_takes_one_set_of_rules(run, tmp_path):
    dudo.load("1v1").save(path := tmp_path / "a.dudo")
    dudo.solve("2v1", sides=2, gap=1e-3).save(other := tmp_path / "b.dudo")
    for sources in (path, other), (path, "1v1"):
        assert "one report takes" in run("rule-check", *sources)[2]


def test_nothing_is_called_the_worst_where_all_is_well(run):
    text = " ".join(run("rule-check", "1v1", "--rules", "no-wilds")[1].split())
    assert "It is as good as sure in every situation" in text
    assert "worst" not in text and "1 of 1" not in text


def test_the_plot_takes_any_rules(run, tmp_path):
    out = tmp_path / "a.svg"
    assert run("plot", "rule-check", "1v1", *RULES, "--size", "7x2.5", "--out", out)[0] == 0
    assert "no-ace-bids with 3 sides" in out.read_text()
    assert 'width="504pt" height="180pt"' in out.read_text()
