"""Playing against the solver, and grading a round."""
