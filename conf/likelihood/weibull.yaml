# Lifetimes whose hazard rises or falls with age, with a scale and a shape.
_target_: riskcurve.likelihoods.weibull.WeibullLikelihood
