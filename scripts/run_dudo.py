"""Set up .venv if need be, and run dudo there with these arguments."""

import sys

from project import hand_over, set_up

if __name__ == "__main__":
    hand_over(set_up("web"), ["-m", "dudo", *sys.argv[1:]])
