"""Solving a round: its `run` steers one search, and the rest drives, stops and saves runs."""
