# Beta(2, 3): mean 0.4, mode 1/3.
_target_: riskcurve.priors.beta.ElicitedBeta
a: 2
b: 3
