"""The average rule, held against the odds and against the equilibria."""
