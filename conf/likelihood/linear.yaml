# A linear function of the inputs, with Gaussian noise.
_target_: riskcurve.likelihoods.linear.LinearLikelihood
noise_sd: null  # null estimates it
