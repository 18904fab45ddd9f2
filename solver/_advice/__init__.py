"""What to do in a position, and how to beat a given strategy."""
