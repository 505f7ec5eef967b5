# Lognormal amounts.
_target_: riskcurve.datasets.incomes.Incomes
mean: 3  # of the amounts
sigma: 0.8  # the standard deviation of their logarithms
