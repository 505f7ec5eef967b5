"""Runs riskcurve from this checkout. See `python run.py --help`."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent / "src"))

from riskcurve.cli import main

if __name__ == "__main__":
    sys.exit(main())
