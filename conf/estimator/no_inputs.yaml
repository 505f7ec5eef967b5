# The base rate or the mean, whatever the inputs: what any model should beat.
no_inputs:
  _target_: riskcurve.estimators.no_inputs.NoInputs
