# Positive measurements, with a shape and a rate.
_target_: riskcurve.likelihoods.gamma.GammaLikelihood
