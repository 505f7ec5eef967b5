# Absolute error of the belief's median.
_target_: riskcurve.losses.estimation.Absolute
of: null  # a parameter, or outcome; null is the first parameter, or the outcome with test rows
