# A list of the values that one number may take.
_target_: riskcurve.priors.discrete.DiscretePrior
values: [0.1, 0.3, 0.5, 0.7, 0.9]  # the possible values
weights: null  # one for each value; null is even
