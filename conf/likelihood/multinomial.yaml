# Counts of each label in a row's trials, with the chances probs.
_target_: riskcurve.likelihoods.multinomial.MultinomialLikelihood
