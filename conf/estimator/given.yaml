# The chances in dataset.probability, as they are.
given:
  _target_: riskcurve.estimators.given.Given
