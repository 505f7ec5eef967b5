# Waiting times, with a rate.
_target_: riskcurve.likelihoods.exponential.ExponentialLikelihood
