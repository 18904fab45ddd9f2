"""The shipped policies, tables and figures."""
