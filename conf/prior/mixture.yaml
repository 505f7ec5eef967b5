# A mixture of priors on one number.
_target_: riskcurve.priors.mixture.MixturePrior
components: null  # such as [beta_2_8, {prior: beta, a: 8, b: 2}]; null is an example with two modes
weights: null  # one for each component; null is even
