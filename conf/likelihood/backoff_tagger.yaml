# A chain of contexts, each of which estimates the tag and falls back on the next.
_target_: riskcurve.likelihoods.backoff.BackoffTaggerLikelihood
# most specific first; a table's chain is its dataset.inputs
contexts: [word+next_lower, word+previous_lower, word+next_suffix2, word, lower, shape+suffix2+previous_lower,
  shape+suffix4, shape+suffix3, shape+suffix2, shape]
