# Gamma waiting times.
_target_: riskcurve.datasets.waits.Waits
shape: 2  # the mean is shape / rate
rate: 1.5  # one over the scale
