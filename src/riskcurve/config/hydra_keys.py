"""Which of Hydra's own settings apply to a study. The others are refused, so that none is silently ignored."""

from collections.abc import Iterator, Sequence

from hydra._internal.config_loader_impl import get_overrides_dirname
from hydra.core.override_parser.overrides_parser import OverridesParser
from omegaconf import DictConfig, OmegaConf

from riskcurve.config.composer import Composed, as_input_errors
from riskcurve.config.spelling import drop_spelling
from riskcurve.config.words import Word
from riskcurve.errors import InputError
from riskcurve.types import Config

USED_KEYS = ("run.dir", "sweep.dir", "mode", "job.name", "job.config.override_dirname")
LAUNCHER_KEYS = ("launcher", "job.env_set", "job.env_copy")
HARMLESS = {"job.chdir": False, "output_subdir": None, "verbose": False}  # a study behaves so anyway
QUIET_OPTIONS = (None, "default", "none", "disabled")


def given_keys(composed: Composed, words: Sequence[Word]) -> list[str]:
    """Return the keys under `hydra` that the files or the words set, and refuse any that would have no effect."""
    if composed.choices.get("hydra/sweeper", "basic") != "basic":
        raise InputError("A study is a full grid, so only hydra/sweeper=basic applies. Drop the other sweeper.")
    for group, option in composed.choices.items():
        applies = not group.startswith("hydra/") or group in ("hydra/launcher", "hydra/sweeper")
        if not applies and option not in QUIET_OPTIONS:
            raise InputError(f"{group}={option} has no effect on a study. Drop it.")
    given = {key: value for key, value in _leaves("", composed.hydra) if not _is_under(key, ["sweeper.params"])}
    for word in words:
        if word.group == "hydra":
            given |= _leaves(word.key.removeprefix("hydra").lstrip("."), drop_spelling(word.values[0]))
    launched = composed.choices.get("hydra/launcher", "basic") != "basic"
    for key, value in given.items():
        if _is_under(key, ["sweeper.params"]):
            raise InputError("hydra.sweeper.params belongs in a YAML file. Type a sweep as in -m dataset.p=0.1,0.2.")
        if _is_under(key, LAUNCHER_KEYS) and not launched:
            raise InputError(f"hydra.{key} needs a launcher. Add one, such as hydra/launcher=joblib, or drop it.")
        if not _is_under(key, USED_KEYS + LAUNCHER_KEYS) and (key, value) not in HARMLESS.items():
            raise InputError(
                f"hydra.{key} is no setting that a study uses. Those are hydra.run.dir, hydra.sweep.dir, hydra.mode, "
                "hydra.job.name and hydra.launcher.*."
            )
    return list(given)


def output_folder(key: str, hydra: DictConfig, config: Config, words: Sequence[Word]) -> str:
    """Return `run.dir` or `sweep.dir`, with ${...} filled in from the study's complete config."""
    with as_input_errors():
        whole = OmegaConf.create(config | {"hydra": OmegaConf.to_container(hydra)})
        typed = OverridesParser.create().parse_overrides([w.text for w in words if not w.key.startswith("hydra")])
        whole.hydra.job.override_dirname = get_overrides_dirname(typed, **hydra.job.config.override_dirname)
        for word in words:
            if word.swept:  # it has no one value to name a folder by
                OmegaConf.update(whole, word.key, "???", merge=False)
        return str(OmegaConf.select(whole, f"hydra.{key}", throw_on_missing=True))


def _leaves(key: str, value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _leaves(f"{key}.{name}".lstrip("."), item)
    else:
        yield key, value


def _is_under(key: str, parents: Sequence[str]) -> bool:
    return any(key == parent or key.startswith(f"{parent}.") for parent in parents)
