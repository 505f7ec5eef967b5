# Beta(1, 1): flat. Any other beta_A_B works without a file.
_target_: riskcurve.priors.beta.ElicitedBeta
a: 1
b: 1
