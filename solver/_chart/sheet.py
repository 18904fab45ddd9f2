"""A card in words and tables: the one wording that the terminal, the pages and the PDF share."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, zip_longest
from textwrap import fill
from typing import NamedTuple

from dudo._bounds import format_guarantee, name_by_gap
from dudo._chart.card import PIPS, Card, Cell, Side
from dudo._chart.figures import Figures
from dudo._chart.layout import BEST, CHALLENGE, LOW, OPENING, SAME, WILD, WILDS, WORST, Layout, Row
from dudo._display import SEATS
from dudo.games._internal import Bid, Round, count_dice, count_in_words, face_name, format_hand

WIDTH = 80  # of the text, in characters
_Line = tuple[Cell | None, ...]


class Grid(NamedTuple):
    caption: str
    headers: list[str]
    rows: list[list[str]]


class Panel(NamedTuple):
    heading: str  # empty if both seats play alike
    grids: list[Grid]


class Sheet(NamedTuple):
    title: str
    panels: list[Panel]
    key: list[str]  # all that a reader must know to follow the grids


def sheet_of(card: Card) -> Sheet:
    panels = []
    for side in card:
        seat = side.seats[0]
        heading = f"As {SEATS[seat]}, with {count_dice(side.round.dice[seat])}"
        grids = [_openings(side)] if seat == 0 else []
        grids += [_replies(side, table) for table in side.layout.rows]
        panels.append(Panel(heading if len(card) > 1 else "", grids))
    dashes = any("-" in row for panel in panels for grid in panel.grids for row in grid.rows)
    key = _key(card)
    if dashes:
        key.append("A dash marks a case that cannot come up.")
    return Sheet(f"A card for {card[0].round.title}", panels, key)


def stacked(grid: Grid) -> Grid:
    """The same grid made narrower, with each long cell on two lines."""
    return Grid(
        grid.caption,
        [each.replace(" needs ", "\nneeds ") for each in grid.headers],
        [[cell.replace(" / ", "\n/ ") for cell in row] for row in grid.rows],
    )


def _wilds(round: Round) -> str:
    return face_name(round.wild_face) if round.wild_face else ""


def _words(round: Round, cell: Cell | None) -> str:
    def name(move: str) -> str:
        if opening := re.fullmatch(r"(\d+)x(\w+)", move):
            quantity, face = opening.groups()
            return (
                count_in_words(int(quantity), int(face)) if face.isdigit() else f"{quantity} {face}"
            )
        return _wilds(round) if move == WILDS else move

    if cell is None:
        return "-"
    if cell.other is None:
        return name(cell.move)
    return f"{name(cell.move)} ({_span(1, cell.pips)}) / {name(cell.other)}"


def _span(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}-{high}"


def _agree(first: _Line, second: _Line) -> bool:
    return all(a == b or None in (a, b) for a, b in zip(first, second, strict=True))


def _joined(first: _Line, second: _Line) -> _Line:
    return tuple(a or b for a, b in zip(first, second, strict=True))


def _merged(first: int, lines: Sequence[_Line]) -> dict[str, _Line]:
    """Lines for the numbers from `first` on, joined where they agree, by a label for each run.

    The first run also takes in all lower numbers, and the last all higher ones.
    """
    runs = [(0, first, lines[0])]
    for number, line in enumerate(lines[1:], start=first + 1):
        start, _, before = runs[-1]
        if _agree(before, line):
            runs[-1] = start, number, _joined(before, line)
        else:
            runs.append((number, number, line))
    *others, (start, _, line) = runs
    labelled = {_span(low, high): each for low, high, each in others}
    return labelled | {f"{start}+" if others else "any": line}


def _lines(side: Side, table: str) -> list[_Line]:
    """The table's cells, row by row."""
    rows = defaultdict[int, list[Cell | None]](list)
    for place, cell in zip(side.layout.places, side.cells, strict=True):
        if place.table == table:
            rows[place.row].append(cell)
    return list(map(tuple, rows.values()))


def _openings(side: Side) -> Grid:
    runs = _merged(side.layout.strengths[0], _lines(side, OPENING))
    rows = [[label, _words(side.round, cell)] for label, (cell,) in runs.items()]
    return Grid("To open:", [f"Dice of your {BEST} face", "Bid"], rows)


def _distinct_rows(side: Side, table: str) -> dict[str, _Line]:
    """The rows by their labels, less each one that the next row takes in and agrees with."""
    *lines, otherwise = _lines(side, table)
    kept: list[tuple[Row | None, _Line]] = [(None, otherwise)]
    for row, line in zip(reversed(side.layout.rows[table]), reversed(lines), strict=True):
        below, beneath = kept[-1]
        if (below is None or below.move == row.move) and _agree(line, beneath):
            kept[-1] = below, _joined(line, beneath)
        elif any(line):
            kept.append((row, line))

    labelled, fewest = {}, defaultdict[str, int](int)
    for each, line in reversed(kept):
        if each:
            needs = _span(fewest[each.move], each.need)
            labelled[f"{_words(side.round, Cell(each.move))} needs {needs}"] = line
            fewest[each.move] = each.need + 1
        else:
            labelled["otherwise" if labelled else "always"] = line
    return labelled


def _replies(side: Side, table: str) -> Grid:
    round, layout, rows = side.round, side.layout, _distinct_rows(side, table)
    columns, needs = list(zip(*rows.values(), strict=True)), layout.needs[table]
    if table != LOW or needs.stop < max(
        layout.least, layout.least_wilds or 0
    ):  # or else no low bid can need more
        columns.append((Cell(CHALLENGE),) * len(rows))
    runs = _merged(needs[0], columns)
    words = ([_words(round, cell) for cell in column] for column in runs.values())
    headers = [f"their bid needs {label}" for label in runs] if len(runs) > 1 else ["play"]
    return Grid(
        f"After {_kind_of_bid(layout, table)}:",
        ["Your raise on", *headers],
        [list(row) for row in zip(rows, *words, strict=True)],
    )


def _kind_of_bid(layout: Layout, table: str) -> str:
    if table == LOW:
        return f"a low bid, of {_floor(layout, 'fewer than')}"
    bid = "a higher bid" if LOW in layout.rows else "a bid"
    if WILD not in layout.rows:
        return bid
    return f"{bid} on {'' if table == WILD else 'any face but '}{_wilds(layout.round)}"


def _key(card: Card) -> list[str]:
    round, layout, wilds = card[0].round, card[0].layout, _wilds(card[0].round)
    cells = [cell for side in card for cell in side.cells if cell]
    moves = " ".join(f"{cell.move} {cell.other}" for cell in cells)
    face, example = layout.faces[-1], min(3, sum(round.dice))
    names = (
        f'Your "{BEST}" face is the one that you hold most of'
        f"{f', other than {wilds}' if wilds else ''}; in a tie, the highest."
    )
    if layout.one_face:
        names = f'Your "{BEST}" face is always {face_name(face)}, the highest, whatever you hold.'
    if f"x{BEST}" in moves or f"x{WORST}" in moves:
        names += f' "{layout.least_opening} {BEST}" is a bid of {layout.least_opening} of them.'
    if WORST in moves:
        names += (
            f' Your "{WORST}" is the one that you hold fewest of, or none; in a tie, the lowest.'
        )
    if SAME in moves:
        names += f' The "{SAME}" face is that of their bid.'
    key = [
        'A bid "needs" the dice that your hand lacks to make it true: if you hold '
        f"{count_in_words(1, face)}, a bid of {count_in_words(example, face)} needs {example - 1}."
        + (f" Your {wilds} are wild: count them with every face." if wilds else ""),
        names,
        "Your raise on a face is the lowest legal bid on it"
        + (f" of {_floor(layout, 'at least')}." if layout.least > 1 else "."),
        "To reply, find the column for their bid, and the first row that fits one of your raises. "
        f"Raise on the face in that cell. If it says {CHALLENGE}, or no such raise is left, "
        "challenge.",
    ]
    if rolls := [cell for cell in reversed(cells) if cell.other]:
        mixed = min(rolls, key=lambda cell: cell.pips == 1)  # a range makes the clearer example
        first, second = (_words(round, Cell(move)) for move in (mixed.move, mixed.other or ""))
        key.append(
            f"Roll a spare {PIPS}-sided die in secret on every turn, so that rolling is no tell. "
            f'"{_words(round, mixed)}" means {first} if it shows {_span(1, mixed.pips)}, and '
            f"{second} if not."
        )
    return key


def worked_example(card: Card) -> str:
    """How to read the card in one position: the responder's, after a usual opening."""
    side = next(side for side in card if 1 in side.seats)
    round, layout = side.round, side.layout
    hand = tuple(sorted(layout.faces[die // 2 % len(layout.faces)] for die in range(round.dice[1])))
    number, bid = round.hands(1).index(hand), Bid(layout.least_opening, layout.faces[-1])
    last, chances = round.action(bid), side.chances()[round.action(bid), :, number]

    def needs(bid: Bid) -> int:
        return max(0, bid.quantity - round.count(hand, bid.face))

    words = f"Say that you hold {format_hand(hand)}, and they open {bid}. That needs {needs(bid)}."
    if action := int(layout.actions[layout.moves.index(BEST), last, number]):
        best = round.bid(action)
        words += f" Your raise on your {BEST} face is {best}, which needs {needs(best)}."
    moves = " or ".join(round.action_names[action] for action in chances.nonzero()[0])
    by_die = ", as the spare die decides" if " or " in moves else ""
    return f"{words} By that column and row, you play {moves}{by_die}."


def _floor(layout: Layout, relation: str) -> str:
    least = layout.least_wilds
    on_wilds = f" (on {_wilds(layout.round)}, {relation} {least})" if least else ""
    return f"{relation} {layout.least} dice{on_wilds}"


def claim(figures: Figures) -> str:
    (opener, responder), proved = (
        figures.against_equilibrium,
        map(format_guarantee, figures.guarantee),
    )
    return (
        f"Over all deals, this card wins {opener:.1%} of {figures.matchup} rounds as opener and "
        f"{responder:.1%} as responder against {name_by_gap(figures.gap)}. It is proved to win "
        f"at least {' and '.join(proved)} against anyone, even a player who has read it."
    )


def as_text(sheet: Sheet) -> str:
    blocks = [sheet.title]
    for heading, grids in sheet.panels:
        if heading:
            blocks.append(heading.upper())
        for grid in grids:
            wide = _grid_lines(grid)
            lines = wide if max(map(len, wide)) <= WIDTH else _grid_lines(stacked(grid))
            blocks.append("\n".join([grid.caption, *lines]))
    key = (fill(each, WIDTH, initial_indent="- ", subsequent_indent="  ") for each in sheet.key)
    return "\n\n".join([*blocks, "\n".join(key)])


def _grid_lines(grid: Grid) -> list[str]:
    header, *rows = (
        list(zip_longest(*map(str.splitlines, row), fillvalue=""))
        for row in (grid.headers, *grid.rows)
    )
    widths = [max(map(len, column)) for column in zip(*chain(header, *rows), strict=True)]
    lines = [" | ".join(map(str.ljust, line, widths)).rstrip() for line in chain(header, *rows)]
    lines.insert(len(header), "-+-".join("-" * width for width in widths))
    return lines
