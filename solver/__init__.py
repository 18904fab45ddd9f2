"""Certified equilibria of Dudo. docs/library.md describes every name here."""

import lazy_loader

# `__init__.pyi` lists the names. Each is imported at its first use, since numba takes a second.
__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
__all__ = [name for name in _names if name not in ("games", "odds", "plots")]
