# 1 / (rate √shape), close to Jeffreys' prior and free of any scale; the default for observed waits.
_target_: riskcurve.priors.gamma_shape_rate.GammaShapeRatePrior
shape_shape: 0.5  # the shape of the prior on the shape
shape_rate: 0  # its rate
rate_shape: 0  # the shape of the prior on the rate
rate_rate: 0  # its rate
