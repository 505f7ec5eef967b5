# Exponential waiting times.
_target_: riskcurve.datasets.lifetimes.Lifetimes
rate: 3  # one over the mean
