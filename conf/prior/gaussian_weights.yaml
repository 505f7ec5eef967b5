# w ~ N(0, I / precision); times the noise variance where that is estimated.
_target_: riskcurve.priors.gaussian_weights.GaussianWeightsPrior
precision: null  # null is 0.005 for regression and 1 otherwise
shape: 0  # of the inverse gamma prior on an estimated noise variance
scale: 0  # of that prior; with both 0 it is Jeffreys'
standardize: false  # true puts the prior on the weights of the standardised inputs
