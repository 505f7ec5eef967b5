# Negative binomial counts.
_target_: riskcurve.datasets.visits.Visits
mean: 4  # the mean count
shape: 2  # the variance is mean + mean² / shape
