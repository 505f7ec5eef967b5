# Counts that vary more than a Poisson's, with a mean for each unit of exposure and a shape.
_target_: riskcurve.likelihoods.negative_binomial.NegativeBinomialLikelihood
