# Exponential waiting times.
_target_: riskcurve.datasets.simulated.Lifetimes
rate: 3  # one over the mean
