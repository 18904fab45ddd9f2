"""The exact value of a round: finding a proof of it, and checking one. See docs/method.md.

`proof` and `plans` check, and need only numpy. The modules that search import HiGHS and scipy.
"""
