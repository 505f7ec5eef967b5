# Successes in rows that each have their own chance, drawn from a beta distribution.
_target_: riskcurve.datasets.litters.Litters
p: 0.3  # the mean chance
concentration: 5  # a + b of the beta; the higher, the more alike the rows
trials: 10  # in each row
