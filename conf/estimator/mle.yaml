# Maximum likelihood: the parameter that makes the data most probable.
mle:
  _target_: riskcurve.estimators.mle.MaximumLikelihood
