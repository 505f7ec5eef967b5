"""What was run, in a paragraph fit for a paper, and how to run it again."""

from collections.abc import Iterator
from functools import partial

from riskcurve.priors.jeffreys import BY_NAME, JEFFREYS
from riskcurve.ranking.stored import Stored, StoredCell, group_by
from riskcurve.report.blocks import Block, Command, Points
from riskcurve.report.settings import group_of, keys_in, list_values, said_once
from riskcurve.wording import display_name, join_names, upper_first

LONGEST_TITLE = 100
QUANTITIES = {"p": "chance", "rate": "rate", "mean": "mean"}
ONE_TRUTH = "A ranking holds for one truth: a prior wins where it is near the truth, and loses far from it."


def _facts(stored: Stored, fact: str) -> str:
    return said_once(cell.facts.text(fact) for cell in stored.cells)


def title(stored: Stored) -> str:
    """Return the user's title, or else say what was studied."""
    facts = stored.cells[0].facts
    if facts.text("title"):
        return facts.text("title")
    if facts.text("outcome_column"):
        return _about_a_file(stored)
    drawn = said_once(_source(cell.facts.text("training_sets")) for cell in stored.cells)
    if len(drawn) > LONGEST_TITLE:
        return f"{_estimators(stored)} across {join_names(stored.swept) or 'sample sizes'}"
    return upper_first(drawn) if drawn.startswith(("a ", "an ")) else f"Data from {drawn}"


def _source(training_sets: str) -> str:
    """Return what training sets were drawn from, without how."""
    return training_sets.split(", and scored")[0].split(", with n in each")[0].split("from ")[-1]


def _about_a_file(stored: Stored) -> str:
    outcome, group, file = (_facts(stored, fact) for fact in ("outcome_column", "group_column", "file_name"))
    first, where = stored.cells[0], f" in {file}" if file else ""
    if first.facts.text("data") in ("folds", "pool") and not group:
        return f"Predicting {outcome}{where}"
    rows = first.column("grouping", "parameter") or first.column("estimates", "parameter")
    quantity = QUANTITIES.get(rows[0], "distribution") if rows else "distribution"
    return f"The {quantity} of {outcome}{f' by {group}' if group else ''}{where}"


def prior_name(cell: StoredCell) -> str:
    """Return a cell's prior as it stands in a sentence: by its name in the labels of a sweep, or else as what it is."""
    if list(keys_in(cell.swept, "prior")) == ["prior"]:
        return f"the prior {cell.swept['prior']}"
    text = cell.facts.text("prior_text")
    return f"{JEFFREYS} prior" if text.startswith(JEFFREYS) else f"the prior {text}"


def _priors(stored: Stored) -> str:
    """Return the priors, with what each name in a sweep's labels stands for."""
    if "prior" not in stored.swept:
        return said_once(cell.facts.text("prior_text") for cell in stored.cells)
    texts = group_by(stored.cells, lambda cell: cell.swept["prior"])
    meanings = {name: said_once(cell.facts.text("prior_text") for cell in cells) for name, cells in texts.items()}
    return list_values([f"{name} = {text.removeprefix(BY_NAME)}" for name, text in meanings.items()], "priors")


def _estimators(stored: Stored) -> str:
    """Return the names of the estimators. Ignoring the inputs is a yardstick, and is named only if it is alone."""
    names = list(dict.fromkeys(stored.tables["results"]["estimator"]))
    return join_names(map(display_name, [name for name in names if name != "no_inputs"] or names))


def paragraph(stored: Stored) -> str:
    """Return what was run, with every setting once."""
    results = stored.tables["results"]
    sizes = [f"{n:,}" for n in sorted(set(results["n"]))]
    verb = "compared" if len(set(results["estimator"])) > 1 or stored.swept else "studied"
    at = f"the training {'sizes' if sizes[1:] else 'size'} n = {list_values(sizes, 'sizes')}"
    sentences = [
        f"We {verb} {_estimators(stored)} at {at}.",
        f"Training sets were drawn {_facts(stored, 'training_sets')}.",
    ]
    if model := _facts(stored, "model"):
        sentences.append(f"The {'models were' if 'likelihood' in stored.swept else 'model was'} {model}.")
    losses = said_once(f"the {cell.facts.text('loss_text')}" for cell in stored.cells)
    if _uses_prior(stored):
        sentences.append(f"The {'priors were' if 'prior' in stored.swept else 'prior was'} {_priors(stored)}.")
    sentences += [
        f"The {'losses were' if 'loss' in stored.swept else 'loss was'} {losses}.",
        f"The expected loss, or risk, was {_method(stored)}.",
    ]
    if stored.swept:
        keys = join_names(map(partial(_swept, stored), stored.swept), 20)
        sentences.append(f"The study has {len(stored.cells):,} cells, over {keys}.")
    return " ".join([*sentences, f"We used riskcurve {stored.manifest['versions'].get('riskcurve')}."])


def _swept(stored: Stored, key: str) -> str:
    """Return a swept key, with its values unless the description of a cell has them already."""
    if group_of(key) in ("estimator", "method") or key in ("dataset.inputs", "dataset.column", "dataset.text"):
        return f"{key} ({list_values(list(dict.fromkeys(str(cell.swept[key]) for cell in stored.cells)))})"
    return key


def _method(stored: Stored) -> str:
    simulated = (
        f"estimated by Monte Carlo from {_facts(stored, 'draws')} training sets for each size (seed "
        f"{_facts(stored, 'random_seed')}), the same sets for every estimator, so that differences are paired"
    )
    used = set(stored.tables["results"]["method"])
    if used == {"monte_carlo"}:
        return simulated
    return (
        f"computed exactly where that was affordable, and otherwise {simulated}"
        if len(used) > 1
        else "computed exactly"
    )


def setup(stored: Stored) -> Iterator[Block]:
    """Yield the data, the prior and the loss that the risks are about."""
    prior = f" Prior: {_priors(stored)}." if _uses_prior(stored) else ""
    text = f"Training sets are drawn {_facts(stored, 'training_sets')}.{prior} Loss: {_facts(stored, 'loss_text')}."
    one_truth = stored.cells[0].facts.text("data") == "simulated" and not keys_in(stored.cells[0].swept, "dataset")
    yield f"{text} {ONE_TRUTH}" if one_truth and prior else text


def _uses_prior(stored: Stored) -> bool:
    return any(map(stored.cells[0].uses_prior, set(stored.tables["results"]["estimator"])))


def notes(stored: Stored, most: int = 12) -> list[str]:
    """Return the first `most` notes on what was read, and what was filled in."""
    texts = dict.fromkeys(cell.facts.text("notes") for cell in stored.cells)
    return list(dict.fromkeys(line for text in texts for line in text.splitlines()))[:most]


def _how_to_repeat(stored: Stored) -> str:
    """Return what the command is good for. It cannot bring back what lived only in a Python session."""
    manifest = stored.manifest
    unstored = []
    if {"dataset.path", "dataset.test"} & manifest["data_hashes"].keys():  # a file is list_values by its path instead
        unstored.append("a DataFrame")
    if "__main__." in " ".join([str(manifest["command"]), *manifest.get("user_code", ())]):
        unstored.append("code from the calling script or notebook")
    if unstored:
        return f"The run used {join_names(unstored)}, which this folder does not hold. Its other settings were:"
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
