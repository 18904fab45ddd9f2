"""Set up .venv if need be, and run the tests there. Arguments go to pytest."""

import os
import sys

from project import ROOT, hand_over, set_up

if __name__ == "__main__":
    os.chdir(ROOT)
    hand_over(set_up("test"), ["-m", "pytest", "-rs", *sys.argv[1:]])
