# Laplace's approximation of the posterior, for logistic and maxent.
laplace:
  _target_: riskcurve.estimators.laplace.Laplace
