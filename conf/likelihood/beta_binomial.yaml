# Successes in rows whose chances vary around p, less so the higher the concentration.
_target_: riskcurve.likelihoods.beta_binomial.BetaBinomialLikelihood
