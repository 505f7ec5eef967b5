# Maximum a posteriori: the mode of the posterior.
map:
  _target_: riskcurve.estimators.map.MaximumPosterior
