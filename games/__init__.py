"""The rules of Dudo. Importing this package registers the OpenSpiel game `python_dudo`."""

from dudo.games._openspiel import DudoGame, DudoState

__all__ = ["DudoGame", "DudoState"]
