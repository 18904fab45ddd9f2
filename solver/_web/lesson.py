"""The rules in force, in words for someone who has never played."""

from dudo.games._internal import MAX_DICE, Bid, Rules, count_in_words, face_name, ladder_of


def lesson(rules: Rules, sides: int) -> dict[str, str]:
    """Paragraphs by their headings."""
    wild = rules.wild_face(sides)
    example = Bid(3, max(face for face in range(1, min(sides, 4) + 1) if face != wild))
    loss = "as many dice as the bid was off, and at least one" if rules.margin_stakes else "a die"
    paragraphs = {
        "The aim": "Two to six play, and each starts with five dice. In each round everyone rolls "
        "in secret, and looks only at their own dice. The round costs someone dice, and the last "
        "player who has any wins the match.",
        "A bid": f"One player opens with a bid, and play goes round the table. {example} claims "
        f"that there are at least {count_in_words(*example)} on the whole table, counting every "
        "player's dice and not only your own. You may bluff.",
        "Wild dice": _wilds(rules, sides, example.face),
        "Your turn": f"Raise the last bid, or call Dudo! {_raises(rules)} You cannot pass.",
        "Dudo!": "It means “I doubt it”. All dice are shown and counted. If the bid was true the "
        f"caller loses, and otherwise the bidder. The loser gives up {loss}, and the "
        f"{'winner' if rules.winner_opens else 'loser'} opens the next round. If that player is "
        "out, the next one opens.",
    }
    if wild:
        paragraphs[f"Bids on {face_name(wild)}"] = _wild_bids(rules, sides, wild, example.face)
    if rules.calza:
        caller = "the next player" if rules.calza_in_turn else "anyone but the bidder"
        paragraphs["Calza"] = (
            f"With three or more players, {caller} may claim that the last bid is exactly right. "
            "If it is, the caller regains a die, up to five. If not, the caller loses one. Either "
            "way, the caller opens the next round."
        )
    if rules.palifico:
        paragraphs["Palifico"] = _palifico(rules)
    return paragraphs


def _raises(rules: Rules) -> str:
    if rules.face_first:
        return "A raise is any quantity of a higher face, or more of the same face."
    return "A raise is a larger quantity of any face, or the same quantity of a higher face."


def _wilds(rules: Rules, sides: int, face: int) -> str:
    if not (wild := rules.wild_face(sides)):
        return "Nothing is wild: a die counts only as the face that it shows."
    words = (
        f"{face_name(wild).capitalize()} are wild: they count as any face. So "
        f"{count_in_words(1, face)} and {count_in_words(2, wild)} make {count_in_words(3, face)}."
    )
    if rules.last_die_no_wilds:
        words += " With two players, nothing is wild once either has one die."
    return words


def _wild_bids(rules: Rules, sides: int, wild: int, face: int) -> str:
    wilds = face_name(wild)
    if not rules.may_bid(wild, sides):
        return f"Nobody may bid on {wilds}."
    ladder = ladder_of(rules, 2 * MAX_DICE, sides)
    five, three_wilds = Bid(5, face), Bid(3, wild)
    words = f"In a bid on {wilds} only {wilds} count, so they come up half as often as other faces."
    if ladder.index(three_wilds) > ladder.index(five) and not rules.face_first:
        off = next(bid for bid in ladder[ladder.index(three_wilds) :] if bid.face == face)
        halved, doubled = (
            ("half the quantity, rounded up", "double the quantity, plus one")
            if off.quantity == 7
            else ("more than half the quantity", "double the quantity")
        )
        words += (
            f" To move onto {wilds}, bid at least {halved}: {count_in_words(*three_wilds)} after "
            f"{count_in_words(*five)}. To move off them, bid at least {doubled}: "
            f"{count_in_words(*off)} after {count_in_words(*three_wilds)}."
        )
    else:
        words += f" They rank as the {'lowest' if ladder[0].face == wild else 'highest'} face."
    if not rules.may_open(wild, sides):
        words += f" A round may not open on {wilds}."
    return words


def _palifico(rules: Rules) -> str:
    words = (
        "With three or more players, a player who drops to one die for the first time opens a "
        "special round. Nothing is wild, only the quantity may rise, and there is no calza."
    )
    if rules.palifico_change_face:
        words += " A player who has one die may also raise to another face."
    return words
