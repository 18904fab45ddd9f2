"""Certified equilibria of two-player Dudo. docs/library.md describes every name here."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dudo._policy.policy import Policy as Policy
    from dudo._policy.store import load as load
    from dudo._solving.run import Progress as Progress
    from dudo._solving.solve import solve as solve
    from dudo.games._rules import DudoError as DudoError

# Each name is imported at its first use, since numba alone takes a second.
_HOMES = {
    "DudoError": "games._rules",
    "Policy": "_policy.policy",
    "Progress": "_solving.run",
    "load": "_policy.store",
    "solve": "_solving.solve",
}
_MODULES = ("games", "odds", "plots")

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"dudo.{name}")
    if name in _HOMES:
        return getattr(import_module(f"dudo.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'dudo' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted([*_HOMES, *_MODULES])
