"""What was run, in a paragraph fit for a paper, and how to run it again."""

from collections.abc import Iterator

from riskcurve.report.blocks import Block, Command, Points
from riskcurve.report.stored import Stored
from riskcurve.report.wording import NAMES, joined

ONE_TRUTH = "A ranking holds for one truth: under another, the order may change. A sweep over the dataset's keys shows where."


def _facts(stored: Stored, fact: str, most: int = 4) -> str:
    values = list(dict.fromkeys(cell.facts.text(fact) for cell in stored.cells))
    return (
        joined(values, most)
        if len(values) < 2 or "," not in "".join(values)
        else "; or ".join(values[:most]) + f"; or {len(values) - most:,} more" * (len(values) > most)
    )


def estimators(stored: Stored) -> str:
    return joined(NAMES.get(name, name) for name in dict.fromkeys(stored.tables["results"]["estimator"]))


def paragraph(stored: Stored) -> str:
    results, first = stored.tables["results"], stored.cells[0].facts
    sizes = sorted(set(results["n"]))
    listed = (
        joined(map("{:,}".format, sizes), 15)
        if len(sizes) <= 15
        else f"{sizes[0]:,} to {sizes[-1]:,} ({len(sizes):,} sizes)"
    )
    prior = f" The prior was {_facts(stored, 'prior_text')}." * bool(
        set(results["estimator"]) - set(first.text("prior_free").split())
    )
    simulated = (
        f"estimated by Monte Carlo from {_facts(stored, 'draws')} training sets for each size (seed "
        f"{_facts(stored, 'random_seed')}), the same sets for every estimator, so that differences are paired"
    )
    used = set(results["method"])
    method = (
        simulated
        if used == {"monte_carlo"}
        else "computed exactly" + f" where that was affordable, and otherwise {simulated}" * (len(used) > 1)
    )
    sweep = f" The study has {len(stored.cells):,} cells, over {joined(stored.swept)}." * bool(stored.swept)
    return (
        f"We compared {estimators(stored)} at the training size{'s' * (len(sizes) > 1)} n = {listed}. Training sets were drawn "
        f"{_facts(stored, 'training_sets', 3)}. The model was {_facts(stored, 'model')}.{prior} The loss was the "
        f"{_facts(stored, 'loss_text')}. Its expectation, the risk, was {method}.{sweep} We used riskcurve "
        f"{stored.manifest['versions'].get('riskcurve')}."
    )


def notes(stored: Stored, most: int = 12) -> list[str]:
    """What was read, and what was filled in."""
    texts = dict.fromkeys(cell.facts.text("notes") for cell in stored.cells)
    return list(dict.fromkeys(line for text in texts for line in text.splitlines()))[:most]


def blocks(stored: Stored) -> Iterator[Block]:
    yield paragraph(stored)
    if stored.cells[0].facts.text("data") == "simulated" and not any(
        key.startswith("dataset") for key in stored.swept
    ):
        yield ONE_TRUTH
    yield "This command repeats the run, and riskcurve verify checks this folder against a new one."
    yield Command(str(stored.manifest["command"]))
    versions = ", ".join(f"{name} {version}" for name, version in stored.manifest["versions"].items())
    hashes = [f"SHA-256 of {name}: {digest}" for name, digest in stored.manifest["data_hashes"].items()]
    yield Points([f"Versions: {versions}", *hashes[:10]])
