# Jeffreys' prior, which assumes no unit.
_target_: riskcurve.priors.jeffreys.JeffreysPrior
