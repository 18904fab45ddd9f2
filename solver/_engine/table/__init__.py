"""The search's back end for three to six players, and their certificate."""
