# Any scipy.stats density on one number, cut to its range; the posterior is found by quadrature.
_target_: riskcurve.priors.density.DensityPrior
name: null  # such as triang; null is an example, lognorm(1, 0, 0.5)
args: null  # a list, or a mapping such as {loc: 0, scale: 1}
