"""A round for two to six players, and its moves. Seats count from the opener, in playing order.

A move is a `Move`. The kernels and OpenSpiel know it by a number, its action: `Round.moves` and
`Round.action` translate.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum
from functools import cache, cached_property, lru_cache
from typing import NamedTuple, Self

from dudo.games._dice import (
    MAX_DICE,
    DudoError,
    Hand,
    all_hands,
    checked_players,
    checked_sides,
    count_face,
    hand_numbers,
    is_whole,
)
from dudo.games._rule_sets import Rules

DUDO = 0
"""The challenge's action. The bids' actions count up the ladder from 1."""

NO_BID = 0
"""Stands for the last bid's action until the opener has bid."""


class Bid(NamedTuple):
    quantity: int
    face: int

    def __str__(self) -> str:
        return f"{self.quantity}x{self.face}"


class Call(Enum):
    DUDO = "dudo"
    CALZA = "calza"
    PASS = "pass"  # declines to call calza out of turn

    def __str__(self) -> str:
        return self.value


Move = Bid | Call


@cache
def ladder_of(rules: Rules, dice: int, sides: int) -> tuple[Bid, ...]:
    """Every bid on a table of that many dice, lowest first. A raise is any move up the ladder."""
    faces = [face for face in range(1, sides + 1) if rules.may_bid(face, sides)]
    bids = (Bid(quantity, face) for quantity in range(1, dice + 1) for face in faces)
    return tuple(sorted(bids, key=lambda bid: rules.height(bid.quantity, bid.face, sides)))


def with_sides(game: str, sides: int) -> str:
    """A game's name, with the number of sides unless that is six."""
    return game if sides == 6 else f"{game} with {sides} sides"


@dataclass(frozen=True)
class Round:
    """What is fixed before the dice are rolled. Seat 0 opens and holds `dice[0]` dice.

    `rules` are those of the whole match, and `rules_in_force` those of this round's bidding.
    """

    rules: Rules
    dice: tuple[int, ...]
    sides: int = 6
    palifico: bool = False

    def __post_init__(self) -> None:
        checked_players(len(self.dice))
        for dice in self.dice:
            if not is_whole(dice, 1, MAX_DICE):
                raise DudoError(
                    f"{self} is no round: each player has 1 to {MAX_DICE} dice, not {dice!r}"
                )
        if self.palifico:
            self._check_palifico()
        # Plain ints, since numpy's can overflow and cannot be written as JSON.
        object.__setattr__(self, "dice", tuple(map(int, self.dice)))
        object.__setattr__(self, "sides", checked_sides(self.sides))
        object.__setattr__(self, "palifico", bool(self.palifico))
        if self.seats == 2:
            object.__setattr__(self, "rules", self.rules.for_two)

    def _check_palifico(self) -> None:
        if self.seats == 2:
            raise DudoError("palifico needs three or more players")
        if not self.rules.palifico:
            raise DudoError(f"{self.rules.name} has no palifico: the option +palifico adds it")
        if self.dice[0] != 1:
            raise DudoError(
                f"a palifico round's first bid comes from a player with 1 die, not {self.dice[0]}: "
                "give the dice in playing order, and every bid so far"
            )

    def __str__(self) -> str:
        dice = "v".join(map(str, self.dice))
        return f"{dice} palifico" if self.palifico else dice

    @property
    def title(self) -> str:
        return with_sides(f"{self.rules.name} {self}", self.sides)

    def __deepcopy__(self, memo: object) -> Self:
        return self  # immutable, and OpenSpiel deep-copies a state's attributes on every clone

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (self.rules, self.dice, self.sides, self.palifico)  # and no caches

    def with_dice(self, *dice: int) -> "Round":
        """An ordinary round under the same rules."""
        return shared_round(self.rules, dice, self.sides, False)

    @property
    def seats(self) -> int:
        return len(self.dice)

    @cached_property
    def rules_in_force(self) -> Rules:
        last_die = self.rules.last_die_no_wilds and self.seats == 2 and 1 in self.dice
        return self.rules.without_wilds if last_die or self.palifico else self.rules

    @cached_property
    def equivalent(self) -> "Round":
        """The same game without `last-die-no-wilds`, as perudo 5v5 or no-wilds 1v5. Or itself.

        Where the stakes depend on the margin, a round's game includes the rounds that follow it.
        """
        if not self.rules.last_die_no_wilds or self.rules.margin_stakes:
            return self
        rules = self.rules_in_force if self.seats == 2 else self.rules
        return replace(self, rules=replace(rules, last_die_no_wilds=False))

    @cached_property
    def wild_face(self) -> int | None:
        return self.rules_in_force.wild_face(self.sides)

    @property
    def may_be_palifico(self) -> bool:
        """Whether the rules allow a palifico round with these dice."""
        return self.rules.palifico and self.seats > 2 and self.dice[0] == 1

    @cached_property
    def calza(self) -> bool:
        return self.rules.calza and self.seats > 2 and not self.palifico

    @cached_property
    def asked(self) -> int:
        """How many players may call calza out of turn after each bid."""
        return self.seats - 2 if self.calza and not self.rules.calza_in_turn else 0

    def hands(self, seat: int) -> tuple[Hand, ...]:
        return all_hands(self.dice[seat], self.sides)

    def hand_number(self, hand: Hand) -> int:
        """Its place among the `hands` of its size."""
        return hand_numbers(len(hand), self.sides)[hand]

    def sides_counting(self, face: int) -> int:
        """How many sides of one die count as `face`."""
        return count_face(range(1, self.sides + 1), face, self.wild_face)

    def count(self, dice: Hand, face: int) -> int:
        """How many of these dice count as `face`."""
        return count_face(dice, face, self.wild_face)

    @cached_property
    def ladder(self) -> tuple[Bid, ...]:
        """Every bid, lowest first."""
        return ladder_of(self.rules_in_force, sum(self.dice), self.sides)

    def keeps_face(self, seat: int) -> bool:
        """Whether this seat may raise only the quantity."""
        return self.palifico and not (self.rules.palifico_change_face and self.dice[seat] == 1)

    def raises(self, last: Bid | None, seat: int) -> tuple[Bid, ...]:
        """The bids that this seat may make after `last`, or open with, lowest first."""
        if last is None:
            return self._opening_bids
        higher = self.ladder[self.action(last) :]
        if self.keeps_face(seat):
            return tuple(bid for bid in higher if bid.face == last.face)
        return higher

    @cached_property
    def _opening_bids(self) -> tuple[Bid, ...]:
        may_open = self.rules_in_force.may_open
        return tuple(bid for bid in self.ladder if may_open(bid.face, self.sides))

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """Every move, by its action: dudo, the ladder, and then any calza and pass."""
        if not self.calza:
            return Call.DUDO, *self.ladder
        return Call.DUDO, *self.ladder, Call.CALZA, *([Call.PASS] if self.asked else [])

    def action(self, move: Move) -> int:
        return self._actions[move]

    @cached_property
    def _actions(self) -> dict[Move, int]:
        return {move: action for action, move in enumerate(self.moves)}

    def bid(self, action: int) -> Bid:
        return self.ladder[action - 1]

    @cached_property
    def action_names(self) -> tuple[str, ...]:
        return tuple(map(str, self.moves))

    def spelt(self, actions: Iterable[int]) -> str:
        """As in "1x6 2x3"."""
        return " ".join(self.action_names[action] for action in actions)

    @cached_property
    def action_ids(self) -> dict[str, int]:
        return {name: action for action, name in enumerate(self.action_names)}

    @cached_property
    def openings(self) -> tuple[int, ...]:
        return tuple(map(self.action, self._opening_bids))

    def legal_actions(self, last: int, seat: int = 0) -> list[int]:
        """Those of the seat whose turn it is after the bid `last`, or after `NO_BID`."""
        if last == NO_BID:
            return list(self.openings)
        if self.keeps_face(seat):
            return [DUDO, *map(self.action, self.raises(self.bid(last), seat))]
        last_action = self.action(Call.CALZA) if self.calza else len(self.ladder)
        return [DUDO, *range(last + 1, last_action + 1)]

    def loser(self, bidder: int, margin: int) -> int:
        """The seat that loses a challenge when the count exceeds the bid by `margin`."""
        return bidder if margin < 0 else (bidder + 1) % self.seats

    def aftermath(self, bidder: int, margin: int) -> tuple[tuple[int, ...], int]:
        """The dice that each seat has left after that challenge, and the seat that opens next."""
        loser = self.loser(bidder, margin)
        winner = (bidder + 1) % self.seats if loser == bidder else bidder
        left = list(self.dice)
        left[loser] = max(0, left[loser] - self.rules.dice_lost(margin))
        return tuple(left), winner if self.rules.winner_opens else loser

    def next(self, bidder: int, margin: int) -> "Round | None":
        """For two players, the round after that challenge, unless one of them is out."""
        left, opener = self.aftermath(bidder, margin)
        return None if 0 in left else self.with_dice(left[opener], left[1 - opener])


shared_round = lru_cache(maxsize=4096)(Round)
"""Equal rounds from here are one object, and so work out their ladders once."""


def two_only(round: Round) -> Round:
    """The round, for a caller that cannot take a table."""
    if round.seats > 2:
        raise DudoError(
            f"{round} is a table of {round.seats} players: this needs a round of two, as in 2v1"
        )
    return round
