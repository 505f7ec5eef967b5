# Squared error of the belief's mean.
_target_: riskcurve.losses.estimation.Squared
of: null  # a parameter, or outcome; null is the first parameter, or the outcome with test rows
