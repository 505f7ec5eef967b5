# Logistic regression, the conditional MaxEnt model.
_target_: riskcurve.likelihoods.logistic.LogisticLikelihood
# the features of a treebank's tokens; a table's are its dataset.inputs
contexts: [word, lower, shape, suffix1, suffix2, suffix3, suffix4, prefix3, previous_lower, next_lower,
  previous_suffix3, next_suffix3, shape+previous_shape, shape+next_shape, lower+next_suffix2]
