# Normal weights on MaxEnt's features, made uncorrelated with variance 1. Its default for observed data.
_target_: riskcurve.priors.standardized_features.StandardizedFeaturesPrior
precision: 0.1  # of each weight
