# An interval's width, plus a penalty for missing.
_target_: riskcurve.losses.estimation.Interval
of: null  # a parameter, or outcome; null is the first parameter, or the outcome with test rows
level: 0.95  # the coverage aimed at
null_value: null  # a number adds power, the chance that the interval leaves it out
