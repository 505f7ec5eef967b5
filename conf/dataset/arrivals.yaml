# Poisson counts.
_target_: riskcurve.datasets.arrivals.Arrivals
rate: 3  # the mean count
