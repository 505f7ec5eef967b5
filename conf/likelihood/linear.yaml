# A linear function of the inputs, with Gaussian noise.
_target_: riskcurve.likelihoods.regression.LinearLikelihood
noise_sd: null  # null estimates it
