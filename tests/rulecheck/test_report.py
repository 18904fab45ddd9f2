"""The report's words follow from the results, whatever the policies are."""

import json
import re

import pytest

import dudo
from dudo import plots
from dudo._rulecheck import check, report


@pytest.fixture
def results():
    return check.shipped()


def set_challenges(results, kind, rates, name="5v5"):
    results["rounds"][name]["by_face"].setdefault(kind, {})["challenges"] = [
        {"distance": distance, "faced": 0.1, "challenged": rate, "false": 0.5}
        for distance, rate in enumerate(rates)
    ]


def test_verdicts_follow_the_results(results):
    assert report.verdicts(results)[0].answer == "Yes."
    results["odds"]["wild"]["failures"] = 3
    for row in results["rounds"].values():
        row["opening"]["rule"] = row["opening"]["best"] - 0.02
    answers = [verdict.answer for verdict in report.verdicts(results)]
    assert (answers[0], answers[2]) == ("Not always.", "No.")
    assert "is not always more likely true" in report.summary(results)[0]


def test_an_opening_is_judged_by_its_cost_and_not_by_who_has_more_dice(results):
    for row in results["rounds"].values():
        row["opening"] |= {"best": 0.3, "rule": 0.299}
    assert report.verdicts(results)[2].answer == "Yes."
    results["rounds"]["5v1"]["opening"] |= {"best": 0.8, "rule": 0.75}
    verdict = report.verdicts(results)[2]
    assert "in 24 of 25, and most in 5v1: 5.0 points" in verdict.evidence
    assert ["5v1", "75.0%", "80.0%", "5.0 points"] in verdict.table.rows


def test_the_follower_falls_short_only_of_what_perfect_play_is_sure_to_win(results):
    results["rounds"] = {"5v5": (row := results["rounds"]["5v5"])}
    row["bounds"] = [0.600, 0.604]
    for each in row["follower"]:
        each["against_equilibrium"] = (0.601, 0.397)[each["seat"]]
    assert report.verdicts(results)[3].answer == "Yes."
    row["follower"][1]["against_equilibrium"] = 0.3
    assert "The largest shortfall is 9.6 points" in report.verdicts(results)[3].evidence


def test_the_lesson_on_challenges_is_drawn_for_each_kind_of_face(results):
    set_challenges(results, "wild", [0, 0.1, 0.7, 0.9, 1])
    set_challenges(results, "other", [0, 0.6, 0.2, 0.8, 1])
    assert report.further_verdicts(results)[0].answer == "It depends on the face."
    lesson = report.summary(results)[1]
    assert "on ones from 2 above the average, and bids on other faces from 3 above" in lesson
    assert "70% of bids on ones and 20% of bids on other faces" in lesson

    set_challenges(results, "other", [0, 0.1, 0.6, 0.8, 1])
    assert report.further_verdicts(results)[0].answer == "Yes."
    assert "depends" not in report.summary(results)[1]


def test_the_lesson_names_the_rounds_in_which_two_above_is_not_enough(results):
    for name in results["rounds"]:
        set_challenges(results, "wild", [0, 0.1, 0.7], name)
        set_challenges(results, "other", [0, 0.1, 0.4 if name in ("1v5", "3v3") else 0.6], name)
    assert report.summary(results)[1].endswith(
        "on ones in every round, and on other faces in every round but 1v5 and 3v3."
    )


def test_a_second_equilibrium_names_the_figure_that_changes_most(results):
    first = results["rounds"]["3v3"]
    first["in_play"] |= {"legal": 0.5, "true": 0.7}
    second = first | {"in_play": first["in_play"] | {"legal": 0.55, "true": 0.6}}
    results["second_opinions"] = {"3v3": second}
    assert report.verdicts(results)[1].caveat.endswith(
        "is how often the rule's bid is true: in 3v3 it goes from 70.0% to 60.0%."
    )


def test_a_floor_is_mentioned_only_where_there_is_one(results):
    results["rounds"]["5v5"] |= {"floors": ["2x5", None]}
    assert (
        "the opener never bids below 2x5; the responder may bid as low as it likes."
    ) in report.verdicts(results)[4].caveat


@pytest.mark.parametrize("sides", [2, 4])
@pytest.mark.parametrize("rules", ["perudo", "no-ace-bids", "no-wilds", "openspiel", "bluff"])
def test_every_rule_set_gets_a_whole_report(rules, sides):
    policy = dudo.solve("2v1", rules=rules, sides=sides, gap=2e-3)
    results = {"rules": rules, "sides": sides, "rounds": {"2v1": check.check_round(policy)}}
    results = json.loads(json.dumps(check.shipped() | results, allow_nan=False))
    verdicts = [*report.verdicts(results), *report.further_verdicts(results)]
    tables = [*report.tables_by_round(results).values(), *(v.table for v in verdicts if v.table)]
    assert all(len(row) == len(table.headers) for table in tables for row in table.rows)
    text = json.dumps([report.summary(results), verdicts, tables])
    assert not re.search(r"\b(None|nan)\b", text)
    assert ("on ones" in text) <= (rules == "perudo")


def test_the_json_keeps_its_fields_and_can_be_plotted(run):
    found = json.loads(run("rule-check", "2v2", "--json")[1])
    assert len(found["verdicts"]) == 6
    for verdict in found["verdicts"] + found["further_verdicts"]:
        assert set(verdict) == {"question", "answer", "evidence", "caveat", "table"}
    released = ("bounds", "limits", "in_play", "habits", "challenges", "forced", "opening")
    row = {name: found["rounds"]["2v2"][name] for name in (*released, "follower")}
    true = plots.rule_check({"rounds": {"2v2": row}}).axes[0].lines[1]
    assert list(true.get_ydata()) == [row["in_play"]["true"]]
