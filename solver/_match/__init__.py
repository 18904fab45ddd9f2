"""From rounds to the whole match."""
