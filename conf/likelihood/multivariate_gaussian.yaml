# Vectors, with a mean and a covariance.
_target_: riskcurve.likelihoods.multivariate_gaussian.MultivariateGaussianLikelihood
