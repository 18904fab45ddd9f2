"""Every claim of a reason is read back from its words, and checked by separate arithmetic."""

import copy
import json
import pickle
import random
import re
from collections import Counter
from dataclasses import asdict
from functools import cache
from math import comb

import numpy as np
import pytest

import dudo
from dudo._advice.advice import Advice
from dudo._advice.option import Option
from dudo._advice.outlook import Outlook
from dudo._advice.position import Position
from dudo._policy.policy import profile_of
from dudo.games._internal import Bid, Bidding, Call, parse_bidding, parse_round

FACES = ["", "one", "two", "three", "four", "five", "six"]
OUR_WORDS = "certif|solve|equilibri|policy|strateg|range|belief|regret|exploit|gap|bayes|node|prior"
PARTS = {
    "P": r"([<>]?[\d.]+%)",
    "B": r"(\d+x\d)",
    "M": r"(\d+x\d|[dD]udo|[cC]alza|[pP]ass)",
    "W": r"(\d+ [a-z]+)",
    "N": r"(\d+)",
    "F": r"([a-z]+)",
    "H": r"(no [a-z]+|\d [a-z]+(?: \(counting wilds\))?)",
    "D": r"(their only die|(?:their|the others') \d+ dice)",
    "R": r"(rounds|matches)",
    "S": r"((?:\S+ [<>]?\d+%(?: of the time)?(?:, | and )?)+)",
}


def face_of(word):
    return next(face for face, name in enumerate(FACES) if face and word.startswith(name))


def shows(text, chance):
    """Whether the text is that chance, to the digits that it has."""
    number = text.strip("<>%")
    shown, step = float(number) / 100, 0.01 / 10 ** len(number.partition(".")[2])
    if text[0] in "<>":
        return 0 < chance < shown if text[0] == "<" else shown < chance < 1
    return abs(shown - chance) <= step / 2 + 1e-9


def at_least(needed, dice, chance):
    counts = range(max(needed, 0), dice + 1)
    return sum(comb(dice, k) * chance**k * (1 - chance) ** (dice - k) for k in counts)


class Facts:
    """A position's figures, and a check for each thing that may be said of them."""

    def __init__(self, bidding, hand, beliefs, advice):
        self.bidding, self.round, self.hand, self.beliefs = bidding, bidding.round, hand, beliefs
        self.advice, self.options = advice, {each.action: each for each in advice.actions}
        self.main, self.last = advice.actions[0], bidding.last_bid
        self.unseen = sum(self.round.dice) - len(hand)
        self.totals, self.cornered = cache(self.totals), cache(self.cornered)
        self.made = self.subject = None

    def held(self, face, hand=None):
        return sum(die in (face, self.round.wild_face) for die in hand or self.hand)

    def share(self, face):
        return self.held(face, range(1, self.round.sides + 1)) / self.round.sides

    def totals(self, face):
        totals = {self.held(face): 1.0}
        for seat in set(range(self.round.seats)) - {self.bidding.mover}:
            counts, added = Counter(), Counter()
            for hand, chance in zip(self.round.hands(seat), self.beliefs[seat], strict=True):
                counts[self.held(face, hand)] += chance
            for total, chance in totals.items():
                added.update({total + count: chance * each for count, each in counts.items()})
            totals = added
        return totals

    def needs(self, bid):
        return bid.quantity - self.held(bid.face)

    def odds(self, bid):
        return at_least(self.needs(bid), self.unseen, self.share(bid.face))

    def true(self, bid):
        return sum(p for total, p in self.totals(bid.face).items() if total >= bid.quantity)

    def exact(self):
        return self.totals(self.last.face).get(self.last.quantity, 0)

    def cornered(self, bid):
        seat = (self.bidding.mover + 1) % self.round.seats
        unseen = sum(self.round.dice) - self.round.dice[seat]
        raises = [m for m in self.bidding.play(bid).in_turn.legal_moves if isinstance(m, Bid)]
        lowest = [min(m for m in raises if m.face == face) for face in {m.face for m in raises}]
        safe = cache(lambda needed, face: at_least(needed, unseen, self.share(face)) > 0.5 - 1e-9)
        return sum(
            chance
            for hand, chance in zip(self.round.hands(seat), self.beliefs[seat], strict=True)
            if not any(safe(m.quantity - self.held(m.face, hand), m.face) for m in lowest)
        )

    def bid(self, text):
        """Reads a bid, which is then what "it" means."""
        quantity, face = re.split("[x ]", text, maxsplit=1)
        self.subject = Bid(int(quantity), int(face) if face.isdigit() else face_of(face))
        return self.subject

    def win(self, action):
        return self.options[str(action).lower()].win

    def wins(self, action, shown, prize):
        return shows(shown, self.win(action)) and prize.startswith(self.advice.prize)

    def holds(self, text, face):
        number, name = text.split()[:2]
        counted = ("wilds" in text) == (self.held(face) > self.hand.count(face))
        return face_of(name) == face and number == str(self.held(face) or "no") and counted

    def lacks(self, bid, needed, dice):
        stated = int(re.search(r"\d+", dice.replace("only", "1"))[0])
        return int(needed) == self.needs(bid) > 0 and stated == self.unseen

    def strong(self, face):
        return self.held(face) > len(self.hand) * self.share(face) + 1e-9

    def best_faces(self):
        faces = set(range(1, self.round.sides + 1)) - {self.round.wild_face}
        return {face for face in faces if self.held(face) == max(map(self.held, faces))}

    def best_raise(self):
        return max(each.win for each in self.advice.actions if "x" in each.action)

    def close(self, first, second):
        return abs(first - second) < 0.01 * self.advice.stake

    def played(self, shares):
        pairs = re.findall(r"(\S+) ([<>]?\d+%)", shares)
        return all((p := self.options[a].probability) > 0 and shows(s, p) for a, s in pairs)

    def survives(self):
        option = self.options[str(self.subject)]
        return option.win if option.lose is None else 1 - option.lose

    def describes(self, bid, held, true):
        return self.holds(held, self.bid(bid).face) and shows(true, self.true(self.subject))

    def is_mine(self, bid):
        return str(self.bid(bid)) == self.made


CLAIMS = {
    "The bid of {W} is true on your dice alone": lambda f, w: (
        f.bid(w) == f.last and f.needs(f.last) <= 0
    ),
    "The bid of {W} cannot be true: it needs {N} from {D}": lambda f, w, n, d: (
        f.bid(w) == f.last and f.lacks(f.last, n, d) and int(n) > f.unseen
    ),
    "The bid of {W} needs {N} from {D}, which is {P} likely by the odds": lambda f, w, n, d, p: (
        f.bid(w) == f.last and f.lacks(f.last, n, d) and shows(p, f.odds(f.last))
    ),
    ", and the bidding hardly changes that": lambda f: abs(f.true(f.last) - f.odds(f.last)) < 0.04,
    " and {P} given how they bid": lambda f, p: shows(p, f.true(f.last)),
    " but only {P} given how they bid": lambda f, p: (
        shows(p, f.true(f.last)) and f.true(f.last) < f.odds(f.last)
    ),
    "No face stands out in your hand": lambda f: len(f.best_faces()) > 2,
    "Your best faces are {F} and {F}": lambda f, a, b: f.best_faces() == {face_of(a), face_of(b)},
    "Your best face is {F}: you have {H}": lambda f, face, held: (
        f.best_faces() == {face_of(face)} and f.holds(held, face_of(face))
    ),
    "No move wins even 1% of rounds from here": lambda f: max(map(f.win, f.options)) < 0.01,
    "{B} is true on your dice alone, so it cannot be caught": lambda f, b: f.needs(f.bid(b)) <= 0,
    ", and it says nothing of your {F}": lambda f, face: (
        f.held(face_of(face)) > f.held(f.subject.face)
    ),
    "; {P} of the time it leaves (?:them|the next player) no safe raise": lambda f, p: shows(
        p, f.cornered(f.subject)
    ),
    "{B} bids what you hold: you have {H}, and it is true {P} of the time": lambda f, *said: (
        f.describes(*said) and f.strong(f.subject.face) and f.true(f.subject) > 0.499
    ),
    "{B} stretches what you hold: you have {H}, and it is true {P} of the time": lambda f, *said: (
        f.describes(*said) and f.held(f.subject.face) and f.true(f.subject) < 0.501
    ),
    "{B} is a bluff: you have {H}, and it is true {P} of the time": lambda f, *said: (
        f.describes(*said) and not f.held(f.subject.face) and f.true(f.subject) < 0.501
    ),
    "{B} is a safe bluff: you have {H}, yet it is true {P} of the time": lambda f, *said: (
        f.describes(*said) and not f.held(f.subject.face) and f.true(f.subject) > 0.499
    ),
    "{B} is safe enough: you have {H}, yet it is true {P} of the time": lambda f, *said: (
        f.describes(*said) and f.true(f.subject) > 0.499
    ),
    "{B} leans on their dice: you have {H}, but given how they bid it is true {P} of the time": (
        lambda f, *said: f.describes(*said) and f.true(f.subject) > f.odds(f.subject) + 0.05
    ),
    ", but it often goes unchallenged, and wins {P} of {R}": lambda f, *said: (
        f.wins(f.subject, *said) and f.survives() > f.true(f.subject) + 0.05
    ),
    "No higher bid is left, so call dudo": lambda f: not any("x" in each for each in f.options),
    "Dudo is about as good as any raise: it wins {P} of {R}": lambda f, *said: (
        f.wins("dudo", *said) and f.close(f.win("dudo"), f.best_raise())
    ),
    "Call dudo: it wins {P} of {R}": lambda f, *said: (
        f.wins("dudo", *said) and f.win("dudo") > f.best_raise()
    ),
    "Dudo is still better than raising: it wins {P} of {R}": lambda f, *said: (
        f.wins("dudo", *said) and f.win("dudo") > f.best_raise() and f.true(f.last) > 0.499
    ),
    ", against {P} for your best raise, {B}": lambda f, p, b: (
        shows(p, f.win(b)) and f.win(b) == f.best_raise()
    ),
    "Calza is right {P} of the time: it wins {P} of {R}, against {P} for {M}": (
        lambda f, exact, p, prize, q, rival: (
            shows(exact, f.exact()) and f.wins("calza", p, prize) and shows(q, f.win(rival))
        )
    ),
    "Calza is a long shot, right {P} of the time, but your last die alone is worth so little "
    "beside two that the risk pays: it wins {P} of {R}, against {P} for {M}": (
        lambda f, exact, p, prize, q, rival: (
            (len(f.hand), f.win("calza")) == (1, max(map(f.win, f.options)))
            and (shows(exact, f.exact()) and f.exact() < 0.5)
            and (f.wins("calza", p, prize) and shows(q, f.win(rival)))
        )
    ),
    "Pass: calza is right {P} of the time, and a wrong one costs a die": lambda f, p: shows(
        p, f.exact()
    ),
    "Mix in {S}, so that your move does not give your dice away": lambda f, s: f.played(s),
    "The advice plays {S}": lambda f, s: f.played(s) and s.startswith(f"{f.main.action} "),
    "{M} and {M} win about equally often": lambda f, a, b: (
        (a.lower(), b) == (f.made, f.main.action) and f.close(f.win(a), f.win(b))
    ),
    "{M} wins {P} of {R}": lambda f, *said: f.wins(*said),
    ", against {P} for the advised {M}": lambda f, p, m: m == f.main.action and shows(p, f.win(m)),
    ", but these estimates are too rough to call that a mistake": lambda f: (
        f.advice.grade(f.made).verdict in ("best", "fine") and f.advice.uncertainty > 0
    ),
    "You called calza, which is wrong {P} of the time": lambda f, p: (
        f.made == "calza" and shows(p, 1 - f.exact())
    ),
    "You raised, though calza is right {P} of the time": lambda f, p: (
        f.main.action == "calza" and shows(p, f.exact())
    ),
    "You passed up a calza that is right {P} of the time": lambda f, p: (
        f.made == "pass" and shows(p, f.exact())
    ),
    "You challenged {W}, which your own dice make true": lambda f, w: (
        (f.made, f.bid(w)) == ("dudo", f.last) and f.needs(f.last) <= 0
    ),
    "You challenged (?:too soon|when you had a better move): {W} is true {P} of the "
    "time, given how they bid": lambda f, w, p: (
        (f.made, f.bid(w)) == ("dudo", f.last) and shows(p, f.true(f.last))
    ),
    ", as it needs {N} from {D}": lambda f, *said: f.lacks(f.last, *said),
    "Your {B} cannot be true: it needs {N} from {D}": lambda f, b, n, d: (
        f.is_mine(b) and f.lacks(f.subject, n, d) and int(n) > f.unseen
    ),
    "You raised, though {W} is false {P} of the time": lambda f, w, p: (
        (f.main.action, f.bid(w)) == ("dudo", f.last) and shows(p, 1 - f.true(f.last))
    ),
    "Your {B} jumps too far: it": lambda f, b: (
        f.is_mine(b) and Bid(0, 0) < f.bid(f.main.action) < f.bid(b) and b[-1] == f.main.action[-1]
    ),
    "Your {B} lets (?:them|the next player) off lightly: they have a safe raise {P} of the time, "
    "against {P} after {B}": lambda f, b, p, q, advised: (
        (f.is_mine(b) and shows(p, 1 - f.cornered(f.subject)))
        and (advised == f.main.action and shows(q, 1 - f.cornered(f.bid(advised))))
        and f.cornered(f.bid(advised)) > f.cornered(f.bid(b))
    ),
    "Your {B} is true {P} of the time, but the bidding then goes worse for you": lambda f, b, p: (
        f.is_mine(b) and shows(p, f.true(f.subject)) and f.win(b) < f.main.win
    ),
    "Your {B} is true {P} of the time, yet it costs you a die {P} of the time, against {P} for "
    "{B}": lambda f, b, true, p, q, advised: (
        (f.is_mine(b) and shows(true, f.true(f.subject)) and advised == f.main.action)
        and (shows(p, f.options[b].lose) and shows(q, f.main.lose))
    ),
    "(?:Your|; your) {B}": lambda f, b: f.is_mine(b),
    " needs {N} from {D}, and is true {P} of the time": lambda f, n, d, p: (
        f.lacks(f.subject, n, d) and shows(p, f.true(f.subject))
    ),
    ", against {P} for {B}": lambda f, p, b: (
        f.true(f.subject) < f.true(f.bid(b)) and shows(p, f.true(f.subject)) and b == f.main.action
    ),
}
PATTERNS = {words: re.compile(words.format(**PARTS)) for words in CLAIMS}


def check(facts, reason):
    """Every word must belong to a claim that holds. Returns the claims."""
    sentences, claims = reason.removesuffix(".").split(". "), []
    assert reason.endswith(".")
    assert 1 <= len(sentences) <= 3
    assert not re.search(OUR_WORDS, reason.lower())
    for rest in sentences:
        while rest:
            words = next((words for words, each in PATTERNS.items() if each.match(rest)), None)
            assert words, f"no check for {rest!r} in {reason!r}"
            said = PATTERNS[words].match(rest)
            assert CLAIMS[words](facts, *said.groups()), (said[0], reason, facts.hand)
            rest = rest[said.end() :]
            claims.append(words)
    return claims


def check_with_grades(facts, moves):
    claims = check(facts, facts.advice.reason)
    for facts.made in moves:
        claims += check(facts, facts.advice.grade(facts.made).reason)
    return claims


def random_bidding(rng, round):
    bidding = Bidding(round)
    for _ in range(rng.randrange(5)):
        if raises := [move for move in bidding.in_turn.legal_moves if isinstance(move, Bid)]:
            bidding = bidding.in_turn.play(rng.choice(raises[: rng.choice([4, 12, 40])]))
    return bidding if rng.random() < 0.3 else bidding.in_turn


def made_up(rng):
    """Advice with arbitrary figures, which reaches wordings that good advice seldom needs."""
    matchup = rng.choice(
        ["1v1", "2v1", "3v3", "5v4", "1v2v3", "1v1v2v1", "1v2v2 palifico", "2v1v1v3v1v4"]
    )
    rules = (
        "perudo" if "palifico" in matchup else rng.choice(["perudo", "perudo", "no-wilds", "bluff"])
    )
    round = parse_round(matchup, rules)
    bidding = random_bidding(rng, round)
    draw, at_table = np.random.default_rng(rng.getrandbits(32)), round.seats > 2
    beliefs = [draw.dirichlet(np.full(len(round.hands(s)), 0.3)) for s in range(round.seats)]
    moves, stake = bidding.legal_moves, rng.choice([1, 0.2, 0.005]) if at_table else 1
    wins = stake * draw.uniform(0, rng.choice([0.005, 0.1, 1, 1]), len(moves))
    keen = [
        rng.choice([1e-6, 1, 20]) if isinstance(move, Call) else 0.8**n
        for n, move in enumerate(moves)
    ]
    chances = np.array(keen) * draw.dirichlet(np.full(len(moves), 0.2))
    chances[chances < chances.max() / 50] = 0
    if rng.random() < 0.5:
        wins[chances.argmax()] = wins.max()
    options = tuple(
        Option(str(move), chance / chances.sum(), win, 1 - win / stake if at_table else None)
        for move, chance, win in zip(moves, chances, wins, strict=True)
    )
    hand, prize = rng.choice(round.hands(bidding.mover)), "match" if at_table else "round"
    uncertainty = stake * rng.choice([0, 0.03])
    outlook = Outlook(bidding, hand, beliefs)
    advice = Advice(outlook, options, "estimated", uncertainty, prize=prize, stake=stake)
    return Facts(bidding, hand, beliefs, advice)


def test_every_wording_is_true_at_any_table():
    rng, claims = random.Random(0), set()
    for _ in range(600):
        facts = made_up(rng)
        moves = [*facts.options][:3] + rng.choices([*facts.options], k=3)
        claims.update(check_with_grades(facts, moves))
    assert claims == set(CLAIMS)


@pytest.mark.parametrize(
    ("matchup", "positions"), [("1v1", 6), ("2v2", 4), ("1v4", 3), ("3v3", 2), ("5v5", 1)]
)
def test_the_reasons_of_real_advice_are_true_for_every_hand(matchup, positions):
    policy, rng, wordings = dudo.load(matchup), random.Random(matchup), set()
    for _ in range(positions):
        bidding = random_bidding(rng, profile_of(policy).round)
        position = Position(policy, bidding.actions)
        for hand in policy.hands(bidding.mover):
            advice = dudo.advise(policy, hand, map(str, bidding.bids), effort=0.01)
            exact = advice.source == "certified" and not advice.uncertainty
            belief = position.belief() if exact else position.softened(1 - bidding.mover)
            facts = Facts(bidding, hand, [belief, belief], advice)
            wordings.add(tuple(check_with_grades(facts, [rng.choice([*facts.options])])))
    assert len(wordings) > 10


def test_a_long_shot_calza_with_the_last_die_says_why():
    round = parse_round("4v1v3v4")
    bidding = parse_bidding(round, "5x5")
    beliefs = [np.full(len(hands), 1 / len(hands)) for hands in map(round.hands, range(4))]
    wins = {"calza": 0.0031, "dudo": 0.0012}
    options = [Option(a, a == "calza", wins.get(a, 0), 0.8) for a in map(str, bidding.legal_moves)]
    outlook = Outlook(bidding, (2,), beliefs)
    advice = Advice(outlook, tuple(options), "estimated", prize="match", stake=0.002)
    assert "your last die alone is worth so little beside two" in advice.reason
    assert "0.310% of matches, against 0.120% for dudo" in advice.reason
    assert advice.grade("dudo").verdict == "blunder"


def test_advice_is_plain_data_and_its_copies_still_grade():
    advice = dudo.advise(dudo.load("2v2"), "14", "1x6")
    assert json.loads(json.dumps(asdict(advice)))["reason"] == advice.reason
    for twin in (pickle.loads(pickle.dumps(advice)), copy.deepcopy(advice)):
        assert (twin, twin.grade("two 3s")) == (advice, advice.grade("2x3"))
    with pytest.raises(dudo.DudoError, match="1x2"):
        advice.grade("1x2")


def test_advice_and_grades_from_a_rough_policy_say_so(run, tmp_path):
    dudo.solve("2v1", iterations=1).save(path := tmp_path / "rough.dudo")
    for hand in ("12", "66"):
        _, advice, _ = run("query", "--policy", path, "--hand", hand)
        _, grades, _ = run("review", "--policy", path, "--hand", hand, "--seat", 0, "--bids", "1x2")
        for text in (advice, grades):
            assert "a rough policy (gap " in " ".join(text.split())
            assert not re.search("equilibrium|perfect|unbeatable", text)
