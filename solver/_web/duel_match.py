"""A match against one opponent, as the Play page sees it."""

from dataclasses import asdict

from dudo._advice.resolve import Resolver
from dudo._play.duel import PERSON, SOLVER, Duel
from dudo._play.match_review import ReviewedRound, mistakes
from dudo._play.player import match_policy
from dudo._play.record_file import HEADER
from dudo._play.review import grade_moves
from dudo._web.solving import gap_view, policy_for
from dudo._web.views import View, action_view, advice_view, ladder_view, round_notice, verdict_on
from dudo.games._internal import Round, count_dice, format_match, hand_numbers

_IDS = {PERSON: "you", SOLVER: "solver", None: None}


class DuelMatch(Duel):
    def __init__(self, start: Round, opener: int, seed: int | None, opponent: str | None) -> None:
        policy_for(start, for_match=True)
        super().__init__(start, opener, seed, opponent, solved_in_time=True)
        self._reviewed: dict[int, ReviewedRound] = {}  # finished rounds, by number

    @property
    def at(self) -> int:
        """It grows with every move and every deal, so it names the position."""
        return sum(1 + len(each.actions) for each in self.rounds)

    def next_round(self) -> None:
        """If the round has yet to be solved, it raises and deals nothing."""
        if self.record.over and self.winner is None:
            policy_for(self.record.next_table.round, for_match=True)
        super().next_round()

    def view(self) -> View:
        """The solver's dice appear only after the challenge."""
        record, round = self.record, self.record.round
        names = {PERSON: "You", SOLVER: self.other.capitalize()}
        legal = map(round.action, record.bidding.legal_moves)
        other = {"name": names[SOLVER], "dice": len(self.hand(SOLVER))}
        view: View = {
            "at": self.at,
            "begun": len(self.rounds) > 1 or any(by == PERSON for by, _ in self.moves),
            "round": str(round),
            "rules": round.rules.name,
            "wild": round.wild_face,
            **gap_view(round, for_match=True),
            "notice": round_notice(round),
            "seat": record.table.seat(PERSON),
            "hand": self.hand(PERSON),
            "solver_dice": other["dice"],
            "others": [other | ({"hand": self.hand(SOLVER)} if record.over else {})],
            "moves": [
                action_view(round, round.action_ids[move]) | {"by": _IDS[by], "name": names[by]}
                for by, move in self.moves
            ],
            "turn": None if record.over else _IDS[record.mover],
            "mover": None if record.over else names[record.mover],
            "calls": [],
            "ladder": ladder_view(round.ladder),
            "legal": [action_view(round, action) for action in legal if record.mover == PERSON],
        }
        return view | ({"showdown": self._showdown()} if record.over else {})

    def _showdown(self) -> View:
        record, round = self.record, self.record.round
        bid, loser = record.bidding.bids[-1], record.outcome.player
        lost = count_dice(-record.outcome.change)
        who = "You lose" if loser == PERSON else f"The {self.other} loses"
        endings = {PERSON: "You win the match!", SOLVER: f"The {self.other} wins the match."}
        return {
            "solver_hand": self.hand(SOLVER),
            "counting": [die for die in range(1, round.sides + 1) if round.count((die,), bid.face)],
            "outcome": f"{verdict_on(bid, sum(record.hands, ()), round.wild_face)} {who} {lost}.",
            "loser": _IDS[loser],
            "winner": _IDS[self.winner],
            "ending": None if self.winner is None else endings[self.winner],
        }

    def hint_view(self, resolver: Resolver) -> View:
        return advice_view(self.record.round.ladder, self.hint(resolver))

    def review_view(self, resolver: Resolver) -> View:
        reviewed = self._review(len(self.rounds), resolver)
        return {"moves": [*map(asdict, reviewed.grades)]}

    def summary_view(self, resolver: Resolver) -> View:
        rounds = [self._review(number, resolver) for number in range(1, len(self.rounds) + 1)]
        grades = [grade for each in rounds for grade in each.grades]
        return {
            "rounds": len(rounds),
            "moves": len(grades),
            "given_up": sum(grade.given_up for grade in grades),
            "uncertainty": max((grade.uncertainty for grade in grades), default=0),
            "mistakes": [
                asdict(grade)
                | {"number": each.number, "round": str(each.recorded.round)}
                | {"seat": each.recorded.seat, "hand": each.recorded.hand}
                for each, grade in mistakes(rounds)
            ],
        }

    def record_text(self) -> str:
        return "".join(f"{line}\n" for line in (HEADER, *format_match(self.rounds)))

    def _review(self, number: int, resolver: Resolver) -> ReviewedRound:
        if number in self._reviewed:
            return self._reviewed[number]
        played = self.rounds[number - 1]
        hand = hand_numbers(len(played.hand), played.round.sides)[played.hand]
        policy = match_policy(played.round)
        grades = grade_moves(policy, played.seat, hand, played.actions, resolver)
        reviewed = ReviewedRound(number, played, grades)
        if played.over:
            self._reviewed[number] = reviewed
        return reviewed
