# Successes in batches of trials.
_target_: riskcurve.datasets.batches.Batches
p: 0.3  # the chance of a success
trials: 10  # in each batch
