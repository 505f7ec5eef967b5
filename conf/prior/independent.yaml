# An independent normal on the logarithm of each parameter, or the log odds of a chance; for those solved numerically.
_target_: riskcurve.priors.independent.IndependentPrior
median: null  # a list, one for each parameter; null is 1 for a positive number and 0.5 for a chance
sd: 0.5  # of the logarithm or the log odds; one number, or one for each parameter
