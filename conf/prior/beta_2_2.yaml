# Beta(2, 2): mean and mode 1/2.
_target_: riskcurve.priors.beta.ElicitedBeta
a: 2
b: 2
