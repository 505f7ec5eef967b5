# variance ~ InvGamma(shape, scale) and mean ~ N(mean, variance / count).
_target_: riskcurve.priors.normal_inverse_gamma.NormalInverseGammaPrior
mean: 0  # the centre of the mean
count: 1  # the observations that this centre is worth
shape: 3  # of the variance
scale: 4  # of the variance
