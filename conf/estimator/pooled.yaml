# With groups: the MLE of one value for all of them.
pooled:
  _target_: riskcurve.estimators.pooled.Pooled
