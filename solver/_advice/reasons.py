"""Why a move is advised, or what was wrong with another, in a player's words.

Every claim comes from the position's own figures. None uses a word of the solver's.
"""

from dataclasses import dataclass

from dudo._advice.grade import INACCURATE, Verdict
from dudo._advice.option import Option
from dudo._advice.outlook import Outlook
from dudo._display import ROUGH, percent
from dudo.games._internal import Bid, Call, Move, count_dice, count_in_words, face_name

EVEN = 0.5  # a bid that is true this often is safe, and one below it is a risk
SHIFT = 0.03  # the least change in a bid's chance that is worth a mention
TELLING = 0.1  # the least difference between two chances that explains a choice
MIXED = 0.05  # a move that is played this often is worth learning to mix in
MOST_NAMED = 3  # moves of a mix


@dataclass(frozen=True)
class Reasons:
    outlook: Outlook
    actions: tuple[Option, ...]
    mix: tuple[Option, ...]
    uncertainty: float
    prize: str
    stake: float

    def for_advice(self) -> str:
        """What the last bid needs, what the most played move is for, and what to mix it with."""
        main = self.mix[0]
        return _joined(self._last_bid(), self._purpose(main), self._mixing())

    def for_grade(self, made: Option, verdict: Verdict) -> str:
        """What the move was for or what was wrong with it, and how it stands to the advice."""
        main = self.mix[0]
        if made is main:
            return _joined(self._last_bid(), self._purpose(main), self._mixing())
        if verdict == "best":
            return _joined(self._purpose(made), self._comparison(made), self._the_mix(made))
        if verdict == "fine":
            return _joined(self._comparison(made), self._purpose(main), self._the_mix())
        return _joined(self._fault(made), self._comparison(made), self._the_mix())

    def _last_bid(self) -> str:
        outlook = self.outlook
        if not (bid := outlook.bidding.last_bid):
            return self._hand()
        name, needed = f"The bid of {_words(bid)}", outlook.needs(bid)
        if not needed:
            return f"{name} is true on your dice alone."
        if needed > outlook.hidden:
            return f"{name} cannot be true: {self._needs(bid)}."
        odds, true = outlook.odds(bid), outlook.true(bid)
        start = f"{name} needs {needed} from {self._hidden()}, which is {_often(odds)} likely"
        if abs(true - odds) < SHIFT:
            return f"{start} by the odds, and the bidding hardly changes that."
        turn = "and" if true > odds else "but only"
        return f"{start} by the odds {turn} {_often(true)} given how they bid."

    def _hand(self) -> str:
        """Before the opening: the face that the hand is longest in."""
        outlook, round = self.outlook, self.outlook.round
        faces = [face for face in range(round.sides, 0, -1) if face != round.wild_face]
        face = max(faces, key=outlook.held)
        return f"You hold {self._holding(face)}, and no more than that of any other face."

    def _purpose(self, option: Option) -> str:
        move = self._move(option)
        if isinstance(move, Bid):
            return self._of_raise(option, move)
        if move is Call.DUDO:
            return self._of_challenge(option)
        if move is Call.CALZA:
            return self._of_calza(option)
        return f"Pass: calza is right {self._exact()} of the time, and a wrong one costs a die."

    def _of_raise(self, option: Option, bid: Bid) -> str:
        outlook = self.outlook
        true, held = outlook.true(bid), f"you have {self._holding(bid.face)}"
        chance = f"it is true {_often(true)} of the time"
        if not outlook.needs(bid):
            return f"{bid} bids what you hold, so it cannot be caught{self._cornering(bid)}."
        if true < EVEN:
            kind = "stretches what you hold" if outlook.is_strong_in(bid.face) else "is a bluff"
            return f"{bid} {kind}: {held}, and {chance}{self._beats_challenge(option)}."
        if outlook.is_strong_in(bid.face):
            return f"{bid} bids what you hold: {held}, and {chance}{self._cornering(bid)}."
        if true - outlook.odds(bid) >= TELLING:
            return f"{bid} leans on their dice: {held}, but given how they bid {chance}."
        return f"{bid} is a safe bluff: {held}, yet {chance}{self._cornering(bid)}."

    def _cornering(self, bid: Bid) -> str:
        corners = self.outlook.corners(bid)
        if corners < EVEN:
            return ""
        return f"; {_often(corners)} of the time it leaves {self._next()} no safe raise"

    def _beats_challenge(self, option: Option) -> str:
        challenge = self._option(Call.DUDO)
        if not challenge or self._about_equal(option, challenge) or option.win < challenge.win:
            return ""
        return f", but it wins {self._wins(option)} against {self._win(challenge)} for dudo"

    def _of_challenge(self, option: Option) -> str:
        raises = [each for each in self.actions if isinstance(self._move(each), Bid)]
        if not raises:
            return "No higher bid is left, so call dudo."
        rival = max(raises, key=lambda each: each.win)
        best_raise = f"{self._win(rival)} for your best raise, {rival.action}"
        if option.win < rival.win or self._about_equal(option, rival):
            return f"Dudo wins {self._wins(option)}, beside {best_raise}."
        start = "Dudo is still better than raising" if self._true() > EVEN else "Call dudo"
        return f"{start}: it wins {self._wins(option)}, against {best_raise}."

    def _of_calza(self, option: Option) -> str:
        outlook, last = self.outlook, self._last()
        exact, right = outlook.exact(last), f"Calza is right {self._exact()} of the time"
        others = (each for each in self.actions if each is not option)
        rival = max(others, key=lambda each: each.win)
        figures = f"it wins {self._wins(option)}, against {self._win(rival)} for {rival.action}"
        if len(outlook.hand) == 1 and 0 < exact < EVEN and option.win >= rival.win:
            return (
                f"Calza is a long shot, right {self._exact()} of the time, but your last die "
                f"alone is worth so little beside two that the risk pays: {figures}."
            )
        return f"{right}: {figures}."

    def _mixing(self) -> str:
        others = [each for each in self.mix[1:MOST_NAMED] if each.probability >= MIXED]
        if not others:
            return ""
        return f"Mix in {_shares(others)}, so that your move does not give your dice away."

    def _the_mix(self, made: Option | None = None) -> str:
        named = [*self.mix[:MOST_NAMED]]
        if made and made not in named:
            named[-1] = made
        if len(self.mix) == 1:
            return ""
        return f"The advice plays {_shares(named)}."

    def _comparison(self, made: Option) -> str:
        main = self.mix[0]
        if self._about_equal(made, main):
            return f"{_capital(made.action)} and {main.action} win about equally often."
        figures = (
            f"{_capital(made.action)} wins {self._wins(made)}, "
            f"against {self._win(main)} for the advised {main.action}"
        )
        if abs(made.win - main.win) < self.uncertainty + INACCURATE * self.stake:
            return f"{figures}, which is too close for these estimates to tell apart."
        return f"{figures}."

    def _fault(self, made: Option) -> str:
        move, outlook = self._move(made), self.outlook
        if isinstance(move, Bid):
            return self._fault_of_raise(move)
        last = self._last()
        if move is Call.CALZA:
            return f"You called calza, but {self._exactly()}."
        if move is Call.PASS:
            return f"You passed up a calza that is right {self._exact()} of the time."
        if not outlook.needs(last):
            return f"You challenged {_words(last)}, which your own dice make true."
        true = f"true {_often(self._true())} of the time, given how they bid"
        if self._true() >= EVEN:
            return f"You challenged too soon: {_words(last)} is {true}, as {self._needs(last)}."
        return f"You had better than a challenge: {_words(last)} is still {true}."

    def _fault_of_raise(self, bid: Bid) -> str:
        outlook, advised = self.outlook, self._move(self.mix[0])
        true, yours = outlook.true(bid), f"Your {bid}"
        if outlook.needs(bid) > outlook.hidden:
            return f"{yours} cannot be true: {self._needs(bid)}."
        needs = f"needs {outlook.needs(bid)} from {self._hidden()}"
        risk = f"{needs}, and is true {_often(true)} of the time"
        if not isinstance(advised, Bid):
            last = _words(self._last())
            if advised is Call.CALZA:
                return f"You raised, though {self._exactly()}."
            start = f"You raised, though {last} is false {_often(1 - self._true())} of the time"
            return f"{start}; your {bid} {risk}." if outlook.needs(bid) else f"{start}."
        safer = outlook.true(advised)
        if safer - true >= SHIFT:
            verb = "jumps too far: it " if bid.face == advised.face else ""
            return f"{yours} {verb}{risk}, against {_often(safer)} for {advised}."
        corners, more = outlook.corners(bid), outlook.corners(advised)
        if more - corners >= TELLING:
            return (
                f"{yours} lets {self._next()} off lightly: they have a safe raise "
                f"{_often(1 - corners)} of the time, against {_often(1 - more)} after {advised}."
            )
        return (
            f"{yours} is true {_often(true)} of the time, but it leaves you worse placed than "
            f"{advised} if the bidding goes on."
        )

    def _about_equal(self, first: Option, second: Option) -> bool:
        return abs(first.win - second.win) < INACCURATE * self.stake

    def _move(self, option: Option) -> Move:
        round = self.outlook.round
        return round.moves[round.action_ids[option.action]]

    def _option(self, move: Move) -> Option | None:
        return next((each for each in self.actions if each.action == str(move)), None)

    def _last(self) -> Bid:
        return self.outlook.bidding.bids[-1]

    def _true(self) -> float:
        return self.outlook.true(self._last())

    def _exact(self) -> str:
        return _often(self.outlook.exact(self._last()))

    def _exactly(self) -> str:
        return f"{_words(self._last())} is exactly right {self._exact()} of the time"

    def _win(self, option: Option) -> str:
        return percent(option.win, self.uncertainty, self.stake)

    def _wins(self, option: Option) -> str:
        return f"{self._win(option)} of {'matches' if self.prize == 'match' else 'rounds'}"

    def _needs(self, bid: Bid) -> str:
        return f"it needs {self.outlook.needs(bid)} from {self._hidden()}"

    def _hidden(self) -> str:
        whose = "their" if self.outlook.round.seats == 2 else "the others'"
        return f"{whose} {count_dice(self.outlook.hidden)}"

    def _next(self) -> str:
        return "them" if self.outlook.round.seats == 2 else "the next player"

    def _holding(self, face: int) -> str:
        held = self.outlook.held(face)
        if not held:
            return f"no {face_name(face)}"
        wilds = held > self.outlook.hand.count(face)
        return f"{count_in_words(held, face)} with wilds" if wilds else count_in_words(held, face)


def _words(bid: Bid) -> str:
    return count_in_words(*bid)


def _often(chance: float) -> str:
    return percent(chance, ROUGH)


def _shares(options: list[Option]) -> str:
    """As in "4x6 91% of the time, 2x1 6% and dudo 3%"."""
    first, *others = (f"{each.action} {_often(each.probability)}" for each in options)
    *start, last = f"{first} of the time", *others
    return f"{', '.join(start)} and {last}" if start else last


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
