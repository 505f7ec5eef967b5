# Normal weights and constants, so that every class keeps a chance.
_target_: riskcurve.priors.logistic_weights.LogisticWeightsPrior
precision: 1  # of each weight but the constants
constant_sd: 2.5  # of each class's score at the centre of the inputs
standardize: true  # false puts the prior on the weights of the raw inputs
