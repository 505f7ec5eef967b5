# Poisson counts.
_target_: riskcurve.datasets.simulated.Arrivals
rate: 3  # the mean count
