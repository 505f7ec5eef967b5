import numpy as np
import pytest
from scipy import special, stats

from riskcurve.numerics.grid import GridPosterior
from riskcurve.numerics.grid_search import find_smooth_maximum


def test_wide_and_narrow_posteriors_in_one_batch():
    shapes = np.array([0.8, 3, 200, 1e6])
    grid = GridPosterior.placed(lambda t: shapes[:, None] * t - np.exp(t), np.full(4, -30.0), np.full(4, 30.0), 40)
    spreads = np.sqrt(special.polygamma(1, shapes))
    assert grid.log_evidence == pytest.approx(special.gammaln(shapes), abs=1e-4, rel=0)
    assert np.abs((grid.mode - np.log(shapes)) / spreads).max() < 1e-3
    assert np.abs((grid.quantile(0.025) - stats.loggamma(shapes).ppf(0.025)) / spreads).max() < 0.05


def test_a_smooth_peak_is_found_to_more_digits_than_its_heights_show():
    shapes = np.array([0.8, 3, 200])
    grid = np.tile(np.linspace(-10, 10, 21), (3, 1))
    top = find_smooth_maximum(lambda t: shapes[:, None] * t - np.exp(t), grid, shapes**-0.5)
    assert top == pytest.approx(np.log(shapes), abs=1e-9, rel=0)
