# Gaussian measurements.
_target_: riskcurve.datasets.normal.Measurements
mean: 1  # the true mean
sd: 2  # the true standard deviation
