"""`dudo chart`."""

from pathlib import Path
from textwrap import fill

import click

from dudo._cli.options import PATH, game_options, json_option
from dudo._cli.output import note, print_json
from dudo._cli.plotting import check_figure_path
from dudo._cli.quick import open_or_solve


@click.command()
@click.argument("source", nargs=-1)
@click.option("--pocket", is_flag=True, help="Six rules to learn by heart, for any round of two.")
@click.option("--out", type=PATH, help="Also draw the card, as a .pdf, .png or .svg file.")
@game_options
@json_option
def chart(
    source: tuple[str, ...],
    pocket: bool,
    out: Path | None,
    rules: str | None,
    sides: int | None,
    as_json: bool,
) -> None:
    """Print a strategy that fits on a card.

    The card says what to open with, when to challenge and how to raise. Below it stands how often
    it wins against the equilibrium, and how often it is proved to win against anyone.

    SOURCE is a round such as 2v2, or a policy file. The default is 5v5.
    """
    from dudo._chart import card, figures, search, sheet
    from dudo._chart.pocket import PocketCard, pocket_card
    from dudo._policy.policy import profile_of

    if out:
        check_figure_path(out)
    policy = open_or_solve(" ".join(source) or "5v5", rules, sides)
    profile = profile_of(policy)
    if profile.for_match:
        raise click.UsageError(f"a card is for winning one round, not for {profile.title}")
    if profile.exploited:
        raise click.UsageError(f"a card needs the equilibrium, not a policy for {profile.title}")
    round = profile.round
    if pocket:
        words: PocketCard | sheet.Sheet = pocket_card(round)
        text, wins = pocket_card(round).text, figures.pocket_figures(policy)
    else:
        if (found := card.shipped(round)) is None:
            note(f"Searching for a card for {profile.title}. A large round can take a minute.")
            found = search.find_card(policy)
        words = sheet.sheet_of(found)
        text, wins = sheet.as_text(words), figures.figures_of(found, policy)
    if out:
        from dudo.plots import save
        from dudo.plots._chart import draw_card

        save(draw_card(words, sheet.claim(wins)), out)
    if as_json:
        print_json({"card": text, **wins._asdict()} | ({"path": str(out)} if out else {}))
        return
    click.echo(f"{text}\n\n{fill(sheet.claim(wins), sheet.WIDTH)}")
    if out:
        click.echo(f"\nSaved to {out}")
