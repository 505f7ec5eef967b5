"""The flags of a command. Reading them loads neither NumPy nor Hydra, so `--help` answers at once."""

import argparse
from collections.abc import Sequence
from typing import NoReturn

from riskcurve.errors import InputError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See --help.")


def parse_flags(arguments: Sequence[str]) -> argparse.Namespace:
    """Return the flags among these arguments, and the other arguments as `words`."""
    parser = _Parser(add_help=False, allow_abbrev=False)
    parser.add_argument("words", nargs="*")
    for flags in (("-m", "--multirun"), ("-h", "--help"), ("--version",), ("--trust",), ("--resolve",)):
        parser.add_argument(*flags, action="store_true")
    parser.add_argument("-c", "--cfg", choices=["job", "hydra", "all"])
    parser.add_argument("-p", "--package")
    parser.add_argument("-cd", "--config-dir", action="append", default=[])
    parser.add_argument("-cn", "--config-name", default="config")
    return parser.parse_intermixed_args(arguments)
