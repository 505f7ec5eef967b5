# Weibull lifetimes.
_target_: riskcurve.datasets.bearings.Bearings
scale: 2  # the age by which 63% have failed
shape: 1.5  # above 1, the hazard rises with age
