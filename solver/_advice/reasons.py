"""Why a move is advised, or what was wrong with another, in a player's words.

Every claim comes from the position's own figures. None uses a word of the solver's.
"""

from dataclasses import dataclass

from dudo._advice.grade import INACCURATE, Verdict
from dudo._advice.option import Option
from dudo._advice.outlook import Outlook
from dudo._display import ROUGH, listed, percent
from dudo.games._internal import Bid, Call, Move, count_in_words, face_name

EVEN = 0.5  # a bid that is true this often is safe, and one below it is a risk
SHIFT = 0.03  # the least change in a bid's chance that is worth a mention
TELLING = 0.1  # the least difference between two chances that explains a choice
MIXED = 0.05  # a move that is played this often is worth learning to mix in
RARE = 0.01  # and one that is played less often is not worth naming
HOPELESS = 0.01  # where no move wins this often, there is nothing to explain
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
        faces = self._best_faces()
        if len(faces) > 2:
            return "No face stands out in your hand."
        if len(faces) == 2:
            return f"Your best faces are {face_name(faces[0])} and {face_name(faces[1])}."
        return f"Your best face is {face_name(faces[0])}: you have {self._holding(faces[0])}."

    def _best_faces(self) -> list[int]:
        """Those that the hand holds most of, leaving out the wild one."""
        outlook, round = self.outlook, self.outlook.round
        faces = [face for face in range(1, round.sides + 1) if face != round.wild_face]
        most = max(map(outlook.held, faces))
        return [face for face in faces if outlook.held(face) == most]

    def _purpose(self, option: Option) -> str:
        move = self._move(option)
        if self.prize == "round" and max(each.win for each in self.actions) < HOPELESS:
            return f"No move wins even {_often(HOPELESS)} of rounds from here."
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
            more = self._cornering(bid) or self._hiding(bid)
            return f"{bid} is true on your dice alone, so it cannot be caught{more}."
        if true < EVEN:
            kind = "stretches what you hold" if outlook.held(bid.face) else "is a bluff"
            return f"{bid} {kind}: {held}, and {chance}{self._getting_away(option, bid)}."
        if outlook.is_strong_in(bid.face):
            return f"{bid} bids what you hold: {held}, and {chance}{self._cornering(bid)}."
        if true - outlook.odds(bid) >= TELLING:
            return f"{bid} leans on their dice: {held}, but given how they bid {chance}."
        kind = "is safe enough" if outlook.held(bid.face) else "is a safe bluff"
        return f"{bid} {kind}: {held}, yet {chance}{self._cornering(bid)}."

    def _cornering(self, bid: Bid) -> str:
        corners = self.outlook.corners(bid)
        if corners < EVEN:
            return ""
        return f"; {_often(corners)} of the time it leaves {self._next()} no safe raise"

    def _hiding(self, bid: Bid) -> str:
        best, *tied = self._best_faces()
        if tied or self.outlook.held(best) <= self.outlook.held(bid.face):
            return ""
        return f", and it says nothing of your {face_name(best)}"

    def _getting_away(self, option: Option, bid: Bid) -> str:
        """A bid that survives more often than it is true must often go unchallenged."""
        if option.lose is None and self.prize == "match":
            return ""
        survives = option.win if option.lose is None else 1 - option.lose
        if survives - self.outlook.true(bid) < TELLING:
            return ""
        return f", but it often goes unchallenged, and wins {self._wins(option)}"

    def _of_challenge(self, option: Option) -> str:
        raises = [each for each in self.actions if isinstance(self._move(each), Bid)]
        if not raises:
            return "No higher bid is left, so call dudo."
        rival = max(raises, key=lambda each: each.win)
        best_raise = f"{self._win(rival)} for your best raise, {rival.action}"
        if self._about_equal(option, rival):
            return f"Dudo is about as good as any raise: it wins {self._wins(option)}."
        if option.win < rival.win:
            return f"Dudo wins {self._wins(option)}, against {best_raise}."
        start = "Dudo is still better than raising" if self._true() > EVEN else "Call dudo"
        return f"{start}: it wins {self._wins(option)}, against {best_raise}."

    def _of_calza(self, option: Option) -> str:
        outlook, last = self.outlook, self._last()
        exact, right = outlook.exact(last), f"Calza is right {self._exact()} of the time"
        others = (each for each in self.actions if each is not option)
        rival = max(others, key=lambda each: each.win)
        figures = f"it wins {self._wins(option)}, against {self._win(rival)} for {rival.action}"
        last_die = len(outlook.hand) == 1 and self.prize == "match"
        if last_die and exact < EVEN and option.win >= rival.win:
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
        named = [each for each in self.mix[:MOST_NAMED] if each.probability >= RARE]
        if made and made not in named:
            named = [*named[: MOST_NAMED - 1], made]
        return f"The advice plays {_shares(named)}." if len(named) > 1 else ""

    def _comparison(self, made: Option) -> str:
        main = self.mix[0]
        if self._about_equal(made, main):
            return f"{_capital(made.action)} and {main.action} win about equally often."
        figures = (
            f"{_capital(made.action)} wins {self._wins(made)}, "
            f"against {self._win(main)} for the advised {main.action}"
        )
        if 0 < main.win - made.win < self.uncertainty + INACCURATE * self.stake:
            return f"{figures}, but these estimates are too rough to call that a mistake."
        return f"{figures}."

    def _fault(self, made: Option) -> str:
        move, outlook = self._move(made), self.outlook
        if isinstance(move, Bid):
            return self._fault_of_raise(made, move)
        last = self._last()
        if move is Call.CALZA:
            return (
                f"You called calza, which is wrong {_often(1 - outlook.exact(last))} of the time."
            )
        if move is Call.PASS:
            return f"You passed up a calza that is right {self._exact()} of the time."
        if not outlook.needs(last):
            return f"You challenged {_words(last)}, which your own dice make true."
        true = f"true {_often(self._true())} of the time, given how they bid"
        if self._true() >= EVEN:
            return f"You challenged too soon: {_words(last)} is {true}, as {self._needs(last)}."
        return f"You challenged when you had a better move: {_words(last)} is {true}."

    def _fault_of_raise(self, made: Option, bid: Bid) -> str:
        outlook, advised = self.outlook, self._move(self.mix[0])
        true, yours = outlook.true(bid), f"Your {bid}"
        if outlook.needs(bid) > outlook.hidden:
            return f"{yours} cannot be true: {self._needs(bid)}."
        needs = f"needs {outlook.needs(bid)} from {self._hidden()}"
        risk = f"{needs}, and is true {_often(true)} of the time"
        if not isinstance(advised, Bid):
            last = _words(self._last())
            if advised is Call.CALZA:
                return f"You raised, though calza is right {self._exact()} of the time."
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
        start, least = f"{yours} is true {_often(true)} of the time", self.mix[0].lose
        if made.lose is None or least is None or made.lose - least < SHIFT:
            return f"{start}, but the bidding then goes worse for you."
        costs = f"it costs you a die {_often(made.lose)} of the time"
        return f"{start}, yet {costs}, against {_often(least)} for {advised}."

    def _about_equal(self, first: Option, second: Option) -> bool:
        return abs(first.win - second.win) < INACCURATE * self.stake

    def _move(self, option: Option) -> Move:
        round = self.outlook.round
        return round.moves[round.action_ids[option.action]]

    def _last(self) -> Bid:
        return self.outlook.bidding.bids[-1]

    def _true(self) -> float:
        return self.outlook.true(self._last())

    def _exact(self) -> str:
        return _often(self.outlook.exact(self._last()))

    def _win(self, option: Option) -> str:
        return percent(option.win, self.uncertainty, self.stake)

    def _wins(self, option: Option) -> str:
        return f"{self._win(option)} of {'matches' if self.prize == 'match' else 'rounds'}"

    def _needs(self, bid: Bid) -> str:
        return f"it needs {self.outlook.needs(bid)} from {self._hidden()}"

    def _hidden(self) -> str:
        hidden = self.outlook.hidden
        if self.outlook.round.seats > 2:
            return f"the others' {hidden} dice"
        return f"their {hidden} dice" if hidden > 1 else "their only die"

    def _next(self) -> str:
        return "them" if self.outlook.round.seats == 2 else "the next player"

    def _holding(self, face: int) -> str:
        held = self.outlook.held(face)
        if not held:
            return f"no {face_name(face)}"
        words = count_in_words(held, face)
        return f"{words} (counting wilds)" if held > self.outlook.hand.count(face) else words


def _words(bid: Bid) -> str:
    return count_in_words(*bid)


def _often(chance: float) -> str:
    return percent(chance, ROUGH)


def _shares(options: list[Option]) -> str:
    """As in "4x6 91% of the time, 2x1 6% and dudo 3%"."""
    first, *others = (f"{each.action} {_often(each.probability)}" for each in options)
    return listed([f"{first} of the time", *others])


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
