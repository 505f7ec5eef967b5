# Counts of each face in batches of rolls.
_target_: riskcurve.datasets.die.Rolls
probs: [0.5, 0.3, 0.2]  # the chance of each face
labels: null  # of the faces; null is 1, 2, ...
trials: 10  # in each batch
