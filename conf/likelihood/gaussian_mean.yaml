# Measurements with an unknown mean and a known sd.
_target_: riskcurve.likelihoods.gaussian_mean.GaussianMeanLikelihood
sd: null  # null takes the sd of the truth or the pool
