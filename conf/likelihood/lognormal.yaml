# Skewed positive amounts, with a mean and the sigma of their logarithms.
_target_: riskcurve.likelihoods.lognormal.LognormalLikelihood
