# Successes in each row's trials, with the chance p.
_target_: riskcurve.likelihoods.binomial.BinomialLikelihood
