"""Any distribution of `scipy.stats`, by name."""

from collections.abc import Sequence

import numpy as np

from riskcurve.distributions.scipy_base import ScipyDistribution
from riskcurve.distributions.scipy_continuous import ScipyContinuous
from riskcurve.distributions.scipy_discrete import ScipyDiscrete
from riskcurve.errors import InputError, suggestion

Arguments = list[float] | dict[str, float]


def find_in_scipy(group: str, name: str, args: Arguments) -> ScipyDistribution:
    """Return the distribution that the keys `name` and `args` of a config group ask for."""
    from scipy import stats  # slow to import, and seldom needed

    kinds = (stats.rv_continuous, stats.rv_discrete)
    families = {key: value for key, value in vars(stats).items() if isinstance(value, kinds)}
    if name not in families:
        raise InputError(f"{group}.name: scipy.stats has no '{name}'. {suggestion(name, families)}")
    family, discrete = families[name], isinstance(families[name], stats.rv_discrete)
    keys = [*(family.shapes or "").replace(",", " ").split(), "loc", *([] if discrete else ["scale"])]
    shown: Sequence[str] = (
        [f"{key}={value:g}" for key, value in args.items()]
        if isinstance(args, dict)
        else [f"{value:g}" for value in args]
    )
    text = f"{name}({', '.join(shown)})"
    try:
        given = dict(args) if isinstance(args, dict) else dict(zip(keys[: len(args)], args, strict=True))
        if discrete:  # SciPy's samplers want integers for whole shapes, and cut off a fractional `loc`
            given = {key: int(value) if value % 1 == 0 else value for key, value in given.items()}
            shift = given.pop("loc", 0)
            found: ScipyDistribution = ScipyDiscrete(family(**given), text, shift)
        else:
            found = ScipyContinuous(family(**given), text)
        if not np.isnan(found.bounds).any():
            return found
    except (TypeError, ValueError):
        pass
    raise InputError(f"{group}.args={args} does not suit {name}, which takes [{', '.join(keys)}].")
