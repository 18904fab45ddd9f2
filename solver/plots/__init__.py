"""Figures of strategies and odds, fit for a paper. No window opens.

Each plot returns a matplotlib figure. It takes `size`, in inches: a width, or a width and a height,
and by default a column's width. Or it takes `ax`, and draws in the place of those axes.
"""

from dudo.plots._beliefs import beliefs
from dudo.plots._bids import bids
from dudo.plots._challenges import challenges
from dudo.plots._convergence import convergence
from dudo.plots._match import match
from dudo.plots._odds import odds
from dudo.plots._rulecheck import rule_check
from dudo.plots._style import save

__all__ = ["beliefs", "bids", "challenges", "convergence", "match", "odds", "rule_check", "save"]
