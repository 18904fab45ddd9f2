"""Dudo as the OpenSpiel game `python_dudo`: one round or a whole match, for two to six players.

A chance node deals one whole hand, in playing order from the opener; its outcome is the hand's
place in dictionary order. Action 0 is the challenge, and bids count up the ladder of the most dice
that the table can hold. Then come any bids that only a round without wilds allows, and last, where
the rules have them, calza and pass.
"""

from bisect import bisect
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from typing import Any, Self

import pyspiel

from dudo.games._dice import (
    MAX_DICE,
    MAX_PLAYERS,
    DudoError,
    all_hands,
    checked_players,
    hand_chance,
)
from dudo.games._legal import legal_move
from dudo.games._notation import format_hand, parse_rules
from dudo.games._observer import DudoObserver
from dudo.games._round import Call, Move, Round, ladder_of
from dudo.games._state import State, Table

ROUNDS_A_PLAYER = 20
"""Calza lets a match go on for ever, but OpenSpiel needs a limit. It seldom takes over six."""

_DEFAULTS: dict[str, Any] = {
    "players": 2,
    **{f"dice{player}": 1 for player in range(MAX_PLAYERS)},
    "sides": 6,
    "rules": "perudo",
    "match": False,
    "palifico": False,
}

_GAME_TYPE = pyspiel.GameType(
    short_name="python_dudo",
    long_name="Python Dudo",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=MAX_PLAYERS,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=True,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_DEFAULTS,
)


class _Setup:
    """All that the game's parameters fix. A game and its states share one."""

    def __init__(self, first: Round, match: bool) -> None:
        self.first, self.match, self.players = first, match, first.seats
        self.start = State.starting(Table.starting(first))
        if match and first.rules.calza and self.players > 2:  # lost dice can be regained
            fullest = first.with_dice(*[MAX_DICE] * self.players)
            self.most_rounds = ROUNDS_A_PLAYER * self.players
        else:
            fullest = first.with_dice(*first.dice) if match else first
            self.most_rounds = sum(first.dice) - 1 if match else 1
        self.most_dice = max(fullest.dice)
        self.moves = _moves_of_match(fullest) if match else first.moves
        self.actions = {move: action for action, move in enumerate(self.moves)}
        self.most_moves = self.most_rounds * len(self.moves) * (1 + fullest.asked)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Callable[..., "_Setup"], tuple[Round, bool]]:
        return _setup_of, (self.first, self.match)


@cache
def _setup_of(first: Round, match: bool) -> _Setup:
    return _Setup(first, match)


def _moves_of_match(fullest: Round) -> tuple[Move, ...]:
    """Every move of the round with the most dice, and of any that can follow it."""
    rules, bids = fullest.rules, fullest.ladder
    if fullest.seats == 2:
        bids += fullest.with_dice(max(fullest.dice), 1).ladder
    elif rules.palifico or rules.last_die_no_wilds:
        bids += ladder_of(rules.without_wilds, sum(fullest.dice), fullest.sides)
    calza_and_pass = fullest.moves[1 + len(fullest.ladder) :]
    return Call.DUDO, *dict.fromkeys(bids), *calza_and_pass


class DudoGame(pyspiel.Game):  # type: ignore[misc]
    """Player 0 opens the first round. `DudoState.returns` has the payoffs."""

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        """`params` are any of players, dice0 to dice5, sides, rules, match and palifico."""
        params = _DEFAULTS | (params or {})
        players, rules = checked_players(params["players"]), parse_rules(params["rules"])
        for absent in range(players, MAX_PLAYERS):
            if params.pop(f"dice{absent}") != 1:
                raise DudoError(f"dice{absent} needs players={absent + 1} or more, not {players}")
        dice = tuple(params[f"dice{player}"] for player in range(players))
        first = Round(rules, dice, params["sides"], params["palifico"])
        self._setup = setup = _setup_of(first, bool(params["match"]))
        for name in ("players", "palifico"):  # a game's name shows these only where they matter
            if params[name] == _DEFAULTS[name]:
                del params[name]
        info = pyspiel.GameInfo(
            num_distinct_actions=len(setup.moves),
            max_chance_outcomes=len(all_hands(setup.most_dice, first.sides)),
            num_players=players,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=setup.most_moves,
        )
        super().__init__(_GAME_TYPE, info, params | {"rules": rules.name})

    def __reduce__(self) -> tuple[type[Self], tuple[dict[str, Any]]]:
        return type(self), (self.get_parameters(),)

    def new_initial_state(self) -> "DudoState":
        return DudoState(self)

    def max_chance_nodes_in_history(self) -> int:
        return self._setup.players * self._setup.most_rounds

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> DudoObserver:
        if isinstance(iig_obs_type, dict):  # OpenSpiel may pass the parameters alone
            iig_obs_type, params = None, iig_obs_type
        if params:
            raise DudoError(f"python_dudo's observer takes no parameters, but got {params}")
        setup, kind = self._setup, iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        return DudoObserver(setup.first, setup.actions, setup.most_rounds, kind)


class DudoState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: DudoGame) -> None:
        super().__init__(game)
        self._setup = game._setup
        self._earlier: tuple[State, ...] = ()
        self._now = self._setup.start

    def current_player(self) -> int:
        if self._now.over:
            return int(pyspiel.PlayerId.TERMINAL)
        return self._now.mover if self._now.dealt else int(pyspiel.PlayerId.CHANCE)

    def is_terminal(self) -> bool:
        return self._now.over

    def returns(self) -> list[float]:
        """A match pays its winner +1. A round pays -1 for losing dice, and +1 for regaining one.

        The other players share the opposite. If a match reaches its limit of rounds, those who are
        still in share the win.
        """
        now, players = self._now, self._setup.players
        if not now.over:
            return [0.0] * players
        if not self._setup.match:
            return now.outcome.returns(players)
        left = now.next_table.players
        shares = [(player in left) / len(left) for player in range(players)]
        return [(players * share - 1) / (players - 1) for share in shares]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return list(_rolls(self._dice_to_roll(), self._now.round.sides))

    def _dice_to_roll(self) -> int:
        now = self._now
        return now.round.dice[0 if now.dealt else now.hands.index(())]

    def _legal_actions(self, player: int) -> list[int]:
        return sorted(map(self._setup.actions.__getitem__, self._now.bidding.legal_moves))

    def _apply_action(self, action: int) -> None:
        now, setup = self._now, self._setup
        if now.over:
            raise DudoError("the game is over")
        if not now.dealt:
            hands = all_hands(self._dice_to_roll(), now.round.sides)
            self._now = now.deal(hands[_checked(action, len(hands))])
            return
        move = setup.moves[_checked(action, len(setup.moves))]
        self._now = now = now.play(legal_move(now.bidding, move))
        goes_on = now.over and len(self._earlier) + 1 < setup.most_rounds
        if goes_on and now.next_table.winner is None:
            self._earlier += (now,)
            self._now = State.starting(now.next_table)

    def _action_to_string(self, player: int, action: int) -> str:
        if player != pyspiel.PlayerId.CHANCE:
            return str(self._setup.moves[action])
        hands = all_hands(self._dice_to_roll(), self._now.round.sides)
        return f"roll {format_hand(hands[action])}" if action < len(hands) else f"roll #{action}"

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "DudoState":
        """A state that `player` cannot tell from this one, with the hidden hands rolled afresh."""
        now, history = self._now, self.history()
        round, bidding = now.round, now.bidding
        rolled = sum(map(bool, now.hands))
        moves = len(bidding.bids) + round.asked * len(bidding.bids[1:]) + bidding.passes
        first_roll = len(history) - moves - rolled
        for seat, owner in enumerate(now.table.players[:rolled]):
            if owner != player and not now.over:
                edges = _roll_edges(round.dice[seat], round.sides)
                history[first_roll + seat] = bisect(edges, sampler())
        state: DudoState = self.get_game().new_initial_state()
        for action in history:
            state.apply_action(action)
        return state

    def __str__(self) -> str:
        return "\n".join(map(_line, (*self._earlier, self._now)))


def _line(state: State) -> str:
    bidding = state.bidding
    moves = [*bidding.bids, *[Call.PASS] * bidding.passes, *([bidding.call] if state.over else [])]
    words = [*(format_hand(hand) for hand in state.hands if hand), *map(str, moves)]
    return f"{state.round} opened by {state.table.opener}: {' '.join(words)}"


def _checked(action: int, choices: int) -> int:
    if not 0 <= action < choices:
        raise DudoError(f"{action} is no action here: they run from 0 to {choices - 1}")
    return action


@cache
def _rolls(dice: int, sides: int) -> tuple[tuple[int, float], ...]:
    return tuple(enumerate(float(hand_chance(hand, sides)) for hand in all_hands(dice, sides)))


@cache
def _roll_edges(dice: int, sides: int) -> list[float]:
    return list(accumulate(chance for _, chance in _rolls(dice, sides)))[:-1]


def game_of(round: Round, match: bool = False) -> DudoGame:
    """That one round, or the match that starts with it."""
    params: dict[str, Any] = {f"dice{seat}": dice for seat, dice in enumerate(round.dice)}
    params |= {"players": round.seats, "sides": round.sides, "rules": round.rules.name}
    return DudoGame(params | {"match": match, "palifico": round.palifico})


def first_round(game: DudoGame) -> Round:
    return game._setup.first


def is_match(game_or_state: DudoGame | DudoState) -> bool:
    return game_or_state._setup.match


def state_of(state: DudoState) -> State:
    return state._now


def spiel_action(state: DudoState, move: Move) -> int:
    """The game's number for a move. It stays the same through all the rounds of a match."""
    return state._setup.actions[move]


pyspiel.register_game(_GAME_TYPE, DudoGame)
