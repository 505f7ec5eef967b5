# A chain of contexts, each of which estimates the tag and falls back on the next.
_target_: riskcurve.likelihoods.backoff.BackoffTaggerLikelihood
# most specific first; a table's chain is its dataset.inputs
contexts: [word+next, word+previous, word, lower, shape+suffix3, shape]
