# A weak prior on the shape and 1 / rate on the rate, the default for observed waits.
_target_: riskcurve.priors.gamma_shape_rate.GammaShapeRatePrior
shape_shape: 1  # the shape of the prior on the shape
shape_rate: 0.01  # its rate
rate_shape: 0  # the shape of the prior on the rate
rate_rate: 0  # its rate
