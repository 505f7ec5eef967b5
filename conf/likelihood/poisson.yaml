# Counts of events, with a rate for each unit of exposure.
_target_: riskcurve.likelihoods.poisson.PoissonLikelihood
