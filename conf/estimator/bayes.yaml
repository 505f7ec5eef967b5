# The whole posterior; predictions average over it.
bayes:
  _target_: riskcurve.estimators.bayes.Bayes
