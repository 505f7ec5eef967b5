# A normal prior on a mean.
_target_: riskcurve.priors.normal.NormalPrior
mean: 0  # its centre
sd: 1.5  # its standard deviation
