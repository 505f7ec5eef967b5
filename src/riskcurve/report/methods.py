"""What was run, in a paragraph fit for a paper, and how to run it again."""

from collections.abc import Iterator

from riskcurve.ranking.stored import Stored
from riskcurve.report.blocks import Block, Command, Points
from riskcurve.wording import display_name, joined

ONE_TRUTH = "A ranking holds for one truth: a prior wins where it is near the truth, and loses far from it."


def _facts(stored: Stored, fact: str, most: int = 4) -> str:
    values = list(dict.fromkeys(filter(None, (cell.facts.text(fact) for cell in stored.cells))))
    return ", or ".join(values[:most]) + f", or one of {len(values) - most:,} more" * (len(values) > most)


def estimators(stored: Stored) -> str:
    """The names of those that are compared. Ignoring the inputs is a yardstick, and is named only if it is alone."""
    names = list(dict.fromkeys(stored.tables["results"]["estimator"]))
    return joined(map(display_name, [name for name in names if name != "no_inputs"] or names))


def paragraph(stored: Stored) -> str:
    results = stored.tables["results"]
    sizes = sorted(set(results["n"]))
    listed = (
        joined(map("{:,}".format, sizes), 15)
        if len(sizes) <= 15
        else f"{sizes[0]:,} to {sizes[-1]:,} ({len(sizes):,} sizes)"
    )
    prior = f" The prior was {_facts(stored, 'prior_text')}." * _uses_prior(stored)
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
    model = f" The model was {_facts(stored, 'model')}." if _facts(stored, "model") else ""
    verb = "compared" if len(set(results["estimator"])) > 1 or stored.swept else "studied"
    sweep = f" The study has {len(stored.cells):,} cells, over {joined(stored.swept)}." * bool(stored.swept)
    return (
        f"We {verb} {estimators(stored)} at the training size{'s' * (len(sizes) > 1)} n = {listed}. "
        "Training sets were drawn "
        f"{_facts(stored, 'training_sets', 3)}.{model}{prior} The loss was the "
        f"{_facts(stored, 'loss_text')}. Its expectation, the risk, was {method}.{sweep} We used riskcurve "
        f"{stored.manifest['versions'].get('riskcurve')}."
    )


def setting(stored: Stored) -> Iterator[Block]:
    """What the answer is about."""
    prior = f" Prior: {_facts(stored, 'prior_text')}." * _uses_prior(stored)
    text = f"Training sets {_facts(stored, 'training_sets', 2)}.{prior} Loss: {_facts(stored, 'loss_text')}."
    one_truth = stored.cells[0].facts.text("data") == "simulated" and "dataset" not in " ".join(stored.swept)
    yield text + f" {ONE_TRUTH}" * (one_truth and _uses_prior(stored))


def _uses_prior(stored: Stored) -> bool:
    return any(map(stored.cells[0].uses_prior, set(stored.tables["results"]["estimator"])))


def notes(stored: Stored, most: int = 12) -> list[str]:
    """What was read, and what was filled in."""
    texts = dict.fromkeys(cell.facts.text("notes") for cell in stored.cells)
    return list(dict.fromkeys(line for text in texts for line in text.splitlines()))[:most]


def _how_to_repeat(stored: Stored) -> str:
    """Return what the command is good for. It cannot bring back what lived only in a Python session."""
    manifest = stored.manifest
    unstored = []
    if {"dataset.path", "dataset.test"} & manifest["data_hashes"].keys():  # a file is listed by its path instead
        unstored.append("a DataFrame")
    if "__main__." in " ".join([str(manifest["command"]), *manifest.get("user_code", ())]):
        unstored.append("code from the calling script or notebook")
    if unstored:
        return f"The run used {joined(unstored)}, which this folder does not hold. Its other settings were:"
    if manifest.get("shortened"):
        return (
            "Files are named here without their folders. With those put back, this command repeats the run; "
            "riskcurve verify checks this folder against a new one."
        )
    return "This command repeats the run, and riskcurve verify checks this folder against a new one."


def blocks(stored: Stored) -> Iterator[Block]:
    """Yield the section on methods."""
    yield paragraph(stored)
    yield _how_to_repeat(stored)
    yield Command(str(stored.manifest["command"]))
    versions = ", ".join(f"{name} {version}" for name, version in stored.manifest["versions"].items())
    hashes = [f"SHA-256 of {name}: {digest}" for name, digest in stored.manifest["data_hashes"].items()]
    yield Points([f"Versions: {versions}", *hashes[:10]])
