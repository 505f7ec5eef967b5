# The likelihood's own weak prior, which assumes no unit; for those that are solved numerically.
_target_: riskcurve.priors.weak.WeakPrior
