# Outcomes of 0 and 1, with the chance p.
_target_: riskcurve.likelihoods.bernoulli.BernoulliLikelihood
