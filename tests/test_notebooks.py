import io
from xml.etree import ElementTree

from matplotlib.image import imread

import dudo
from dudo._bounds import format_bounds
from dudo._display import html_table, percent


def cells(html):
    return [[cell.text for cell in row] for row in ElementTree.fromstring(html).iter("tr")]


def test_a_figure_draws_itself():
    figure = dudo.plots.odds(5)
    image = imread(io.BytesIO(figure._repr_png_()))
    assert image.shape[1::-1] == tuple(figure.get_size_inches() * figure.dpi)
    assert image.std() > 0


def test_a_policy_shows_its_bounds():
    policy = dudo.load("1v1")
    assert cells(policy._repr_html_())[1][0] == format_bounds(*policy.bounds)


def test_advice_shows_what_is_played_and_little_else():
    advice = dudo.advise(dudo.load("1v1"), "4")
    played = [
        [each.action, percent(each.probability), percent(each.win)]
        for each in advice.actions
        if each.probability
    ]
    rows = cells(advice._repr_html_())[1:]
    assert [row[:3] for row in rows[: len(played)]] == played
    assert len(rows) <= len(played) + 3


def test_text_in_a_table_stays_text():
    assert cells(html_table("<b>", ["a&b"], [["<0.1%"]])) == [["a&b"], ["<0.1%"]]
