# Normal weights on standardised inputs, of a fixed strength.
_target_: riskcurve.priors.gaussian_weights.GaussianWeightsPrior
precision: null  # null is 0.005 for regression and 1 otherwise
shape: 0  # of the inverse gamma prior on an estimated noise variance
scale: 0  # of that prior; with both 0 it is Jeffreys'
standardize: true  # centre and scale come from the training pool
