# Labels or words, with the chances probs.
_target_: riskcurve.likelihoods.categorical.CategoricalLikelihood
