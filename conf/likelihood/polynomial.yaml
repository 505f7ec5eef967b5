# A polynomial in one input, with Gaussian noise.
_target_: riskcurve.likelihoods.polynomial.PolynomialLikelihood
degree: 3  # the highest power
noise_sd: null  # null estimates it
