# Measurements, with a mean and a variance.
_target_: riskcurve.likelihoods.gaussian.GaussianLikelihood
