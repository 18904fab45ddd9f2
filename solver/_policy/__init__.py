"""A solved round: its policy, its file, and where files are found."""
