# A gamma prior on a rate.
_target_: riskcurve.priors.gamma.GammaPrior
shape: 2  # the mean is shape / rate
rate: 1  # the exposure seen in advance
