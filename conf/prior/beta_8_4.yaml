# Beta(8, 4): mean 2/3, mode 0.7.
_target_: riskcurve.priors.beta.ElicitedBeta
a: 8
b: 4
