# Simulated groups, each with n observations.
_target_: riskcurve.datasets.groups.Groups
values: [0.1, 0.12]  # the true p, rate or mean of each group
sd: null  # of Gaussian groups; null is likelihood.sd, or else 1
trials: 10  # in each row, for binomial
better: higher  # or lower: which way loss=selection picks
