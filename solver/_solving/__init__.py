"""Solving a round: a job for each seat, and what coordinates, stops and saves them."""
