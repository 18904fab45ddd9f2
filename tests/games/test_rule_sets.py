import pickle
from collections import defaultdict

import pyspiel
import pytest

import dudo
from dudo import DudoError
from dudo.games._internal import Round, ladder_of, parse_rules
from support.spellings import CONTRADICTIONS, NAMES, TWO_PLAYER_SPELLINGS


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        *((name, name) for name in NAMES),
        ("perudo+face-first+open-ones", "perudo+open-ones+face-first"),
        ("perudo+ones-lowest+face-first", "perudo+open-ones+face-first"),
        ("perudo+open-ones+ones-lowest", "perudo+ones-lowest"),
        ("Perudo + Open Ones + open_ones", "perudo+open-ones"),
        ("perudo open-ones, no-calza", "perudo+open-ones+no-calza"),
        ("+ones-lowest", "perudo+ones-lowest"),
        ("last die no wilds", "perudo+last-die-no-wilds"),
        ("face-first+no-wilds", "no-wilds+face-first"),
        ("no-wilds+last-die-no-wilds+open-ones+no-palifico", "no-wilds"),
        ("bluff+ones-before-double", "bluff"),
        ("perudo+face-first+no-calza+no-palifico", "no-ace-bids+face-first"),
        ("perudo+calza+palifico", "perudo"),
        ("palifico + calza + no wilds", "no-wilds+calza+palifico"),
        ("bluff+calza+calza-in-turn", "bluff+calza-in-turn+calza"),
        ("Palifico change face", "perudo+palifico-change-face"),
    ],
)
def test_the_canonical_spelling(typed, name):
    assert parse_rules(typed).name == name
    assert parse_rules(typed) == parse_rules(name)


def test_two_spellings_are_one_rule_set_exactly_when_they_are_one_game():
    def game(spelling):
        rounds = [Round(parse_rules(spelling), dice) for dice in [(3, 2), (3, 1)]]
        return tuple((r.ladder, r.openings, r.wild_face, r.aftermath(0, -2)) for r in rounds)

    names = defaultdict(set)
    for spelling in TWO_PLAYER_SPELLINGS:
        names[game(spelling)].add(parse_rules(spelling).for_two.name)
    assert all(len(each) == 1 for each in names.values())
    assert len(set.union(*names.values())) == len(names)


@pytest.mark.parametrize(
    "words",
    [
        *CONTRADICTIONS,
        {"no-calza", "calza-in-turn"},
        {"bluff", "calza-in-turn"},
        set(NAMES[:2]),
        {"calza", "no-calza"},
        {"no-palifico", "palifico-change-face"},
        {"no-wilds", "palifico-change-face"},
    ],
)
def test_words_that_contradict_each_other_are_refused_by_name(words):
    with pytest.raises(DudoError) as refusal:
        parse_rules("+".join(words))
    assert all(word in str(refusal.value) for word in words)


@pytest.mark.parametrize(
    ("typed", "message"),
    [("perudo+open-one", "no option is called 'open-one'"), ("+", "no rules are called")],
)
def test_unknown_words_are_refused(typed, message):
    with pytest.raises(DudoError, match=message):
        parse_rules(typed)


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("perudo", (True, False, True)),
        ("perudo+no-calza", (False, False, True)),
        ("perudo+no-palifico+calza-in-turn", (True, True, False)),
        *((name, (False, False, False)) for name in NAMES[1:]),
    ],
)
def test_the_options_of_a_table(name, fields):
    rules = parse_rules(name)
    assert (rules.calza, rules.calza_in_turn, rules.palifico) == fields
    assert rules.for_two.name == name.split("+")[0]


def test_the_options_of_a_table_use_the_shipped_policies():
    assert dudo.load("1v1", rules="perudo+no-calza").bounds == dudo.load("1v1").bounds


def test_a_ladder_for_a_full_table():
    names = [str(bid) for bid in ladder_of(parse_rules("perudo"), 30, 6)]
    assert len(names) == 180
    assert names[names.index("30x6") + 1 :] == [f"{quantity}x1" for quantity in range(15, 31)]


def test_every_spelling_survives_openspiel():
    for spelling in [*TWO_PLAYER_SPELLINGS, "perudo+no-calza"]:
        game = pyspiel.load_game("python_dudo", {"rules": spelling})
        for copy in pyspiel.load_game(str(game)), pickle.loads(pickle.dumps(game)):
            assert copy.get_parameters()["rules"] == parse_rules(spelling).name


@pytest.mark.parametrize("name", ["perudo", "no-ace-bids", "bluff+face-first"])
def test_wilds_end_with_the_last_die_of_a_match(name):
    parameters = {"dice0": 2, "dice1": 2, "rules": f"{name}+last-die-no-wilds", "match": True}
    game = pyspiel.load_game("python_dudo", parameters)
    state = game.new_initial_state()
    for move in "roll 1,6", "roll 1,6", "3x3", "dudo":  # one short, so it costs one die
        state.apply_action(state.string_to_action(move))
    state.apply_action(0)
    state.apply_action(0)
    assert len(state.legal_actions()) == 3 * 6
    for move in "1x2", "dudo":  # every die shows a one, which no longer counts
        state.apply_action(state.string_to_action(move))
    assert state.is_terminal() == (not name.startswith("bluff"))
    pyspiel.random_sim_test(game, num_sims=3, serialize=True, verbose=False)
