# A gamma prior on the shape, and another on the rate.
_target_: riskcurve.priors.gamma_shape_rate.GammaShapeRatePrior
shape_shape: 2  # the shape of the prior on the shape
shape_rate: 1  # its rate
rate_shape: 2  # the shape of the prior on the rate
rate_rate: 1  # its rate
