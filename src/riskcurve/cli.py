"""The command line."""

import gc
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from io import TextIOWrapper

from riskcurve.config.flags import parse_flags
from riskcurve.errors import InputError
from riskcurve.version import __version__

OUT_OF_MEMORY = (
    "The computer ran out of memory. Close other programs or add workers=1, and the same out= carries on. "
    "A smaller study, or keep_predictions=false, needs less."
)
HELP = """\
riskcurve compares MLE, MAP and Bayes, and your own estimators, across sample sizes. It writes tables,
figures and a report that opens with the answer. In a checkout, `python run.py` is the same program.

  riskcurve                                 the three estimators on a coin
  riskcurve estimator=map prior=beta_2_3    MAP beside the baseline, the MLE
  riskcurve dataset=table dataset.path=my.csv dataset.column=converted     on your file
  riskcurve -m prior=beta_1_1,beta_8_4 loss=squared,reject                 a sweep, in one report
  riskcurve experiment=curve_fitting        a study kept in one YAML file
  riskcurve list [GROUP]                    every option, and what it fits
  riskcurve report DIR                      rebuild a report from its stored tables
  riskcurve verify DIR [--trust]            run a stored study again, and compare; --trust lets it run your code

Config groups: likelihood, prior, estimator, loss, dataset, engine, experiment. Name any one of likelihood,
prior and dataset, and the others default to options that fit. Set an option's key as in dataset.p=0.1.

Jobs:
  estimator=custom estimator.function=MODULE.NAME    score your own function beside the baseline
  dataset.group=COLUMN          with a file: pick the best arm of a test, or shrink many small groups
  dataset.probability=COLUMN    with a file: judge your model's scores; loss=reject gives cut-offs
  target.width=0.1              how many observations that takes; or risk, power, coverage, error_rate, reject_rate

Keys:
  sample_sizes=[10,100]   0 is the prior alone; all is a file's whole pool
  method=auto             or exact, or monte_carlo (with replications= and seed=)
  baseline=mle            what the others are compared with; null for none
  out=DIR                 the result folder; the same study resumes there, another needs overwrite=true
  report=false            tables only
  workers=N               never changes a result

Flags:
  -m, --multirun          sweep over values with commas, or range(start,stop,step)
  --cfg job               show the complete config, with every key, and stop
  --config-dir DIR        also read options from your own DIR/GROUP/NAME.yaml
  --version, --help

Exit status: 0 done; 1 a cell failed, or verify found a difference; 2 bad config or input.
"""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            # On Windows a pipe would get a code page without ∞, and a "?" in its place means an unknown error.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would only slow the start
    gc.disable()  # until the modules are loaded, as they leave no garbage
    try:
        flags = parse_flags(sys.argv[1:] if arguments is None else arguments)
        if flags.help or flags.version:
            print(HELP if flags.help else __version__)
            return 0
        return _dispatch(flags)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\nStopped. The same command with the same out= carries on from there.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except MemoryError:
        print(f"error: {OUT_OF_MEMORY}", file=sys.stderr)
        return 1
    except OSError as error:
        print(f"error: {error}. The same command with the same out= carries on.", file=sys.stderr)
        return 1
    finally:
        gc.enable()
        gc.freeze()  # the exit then skips a search for garbage


def _dispatch(flags: Namespace) -> int:
    from riskcurve import api
    from riskcurve.study import listing
    from riskcurve.study.request import Request
    from riskcurve.study.run import conduct

    gc.freeze()
    gc.set_threshold(150_000)
    gc.enable()
    command, rest = (flags.words[0], flags.words[1:]) if flags.words else ("", [])
    if command in ("report", "verify") and len(rest) != 1:
        raise InputError(f"{command} takes one result folder: riskcurve {command} DIR.")
    if command == "list":
        print(listing.options(Request(flags).composer, rest))
    elif command == "report":
        print(f"Report: {api.load(rest[0]).write_report()}")
    elif command == "verify":
        return _verify(rest[0], flags.trust)
    elif flags.cfg:
        print(listing.config(Request(flags)), end="")
    else:
        request = Request(flags)
        result = conduct(request, always_write=True)
        gc.freeze()  # the tables stay to the end, and need not be searched for garbage
        print(result.summary)
        print(f"\nReport: {result.out}{os.sep}report.html" if request.settings.report else f"\nResults: {result.out}")
        for failure in result.failures[:20]:
            print(f"error: {failure}", file=sys.stderr)
        return int(bool(result.failures))
    return 0


def _verify(folder: str, trust: bool) -> int:
    from riskcurve.study.verify import verify

    differences = verify(folder, trust)
    print("\n".join(differences) or f"Verified: a new run gives the results in {folder}.")
    return int(bool(differences))
