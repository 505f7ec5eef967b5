"""What the config settles for a simulation whose generator or truth is the user's own."""

from collections.abc import Callable
from typing import Any

from riskcurve.config import plugins
from riskcurve.config.checking import class_of
from riskcurve.config.estimators import short_name
from riskcurve.datasets.custom import TEST_ROWS, CustomDataset
from riskcurve.errors import InputError
from riskcurve.losses.base import Loss
from riskcurve.losses.estimation import Estimation
from riskcurve.sampling.generated import Form
from riskcurve.types import Config


class NamedGenerator(CustomDataset):
    """This dataset imports the user's generator by its dotted name."""

    def find(self, key: str, name: str) -> Callable[..., Any]:
        return plugins.find(key, name)


def needs_no_likelihood(dataset: CustomDataset, config: Config) -> bool:
    """Return whether only functions of one sample run, and are judged against a stated value other than weights."""
    estimators, truth = config["estimator"], dataset.truth
    if truth is None or _judges_outcome(config["loss"]) or estimators != _own_keys(estimators):
        return False
    if dataset.sampler.form is Form.PAIR and (isinstance(truth, list) or (isinstance(truth, dict) and "w" in truth)):
        return False
    return (
        bool(estimators.get("function"))
        and not estimators.get("model")
        and estimators.get("takes", "sample") == "sample"
    )


def with_truth_for_loss(config: Config) -> Config:
    """Return the dataset's config, with the kind of truth that the loss is scored against."""
    dataset, judged = config["dataset"], config["loss"].get("of")
    if "truth" not in dataset:
        return dataset
    truth = dataset["truth"]
    if _judges_outcome(config["loss"]):
        test_rows = dataset.get("test_rows") or TEST_ROWS
        return dataset | ({"test_rows": test_rows} if "test_rows" in dataset else {"truth": None})
    if dataset.get("test_rows"):
        raise InputError("dataset.test_rows is for a loss on the next outcome. Drop it, or add loss.of=outcome.")
    return dataset | {"truth": {judged: truth}} if judged and not isinstance(truth, dict | None) else dataset


def without_likelihood(config: Config, baseline_named: bool) -> Config:
    """Return the config with the user's functions alone. The first is the baseline, and finds a truth left out."""
    functions = config["estimator"].get("function")
    if not functions:
        raise InputError(
            "These samples have no likelihood, so only your own estimators can run. "
            "Add estimator=custom estimator.function=MODULE.NAME."
        )
    first, dataset = str(functions[0] if isinstance(functions, list) else functions), config["dataset"]
    if dataset["truth"] is None:
        dataset = dataset | {"truth_from": dataset["truth_from"] or first}
    baseline = config["baseline"] if baseline_named else short_name(first)
    return config | {"dataset": dataset, "estimator": _own_keys(config["estimator"]), "baseline": baseline}


def _own_keys(estimators: Config) -> Config:
    """Return the config of `estimator` without the estimators that are classes."""
    return {key: value for key, value in estimators.items() if not (isinstance(value, dict) and "_target_" in value)}


def _judges_outcome(loss: Config) -> bool:
    return loss.get("of") == "outcome" or not issubclass(class_of("loss", loss, Loss), Estimation)
