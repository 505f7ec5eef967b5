# Rolls of a die.
_target_: riskcurve.datasets.die.Die
probs: [0.5, 0.3, 0.2]  # the chance of each face
labels: null  # of the faces; null is 1, 2, ...
