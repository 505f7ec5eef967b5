# The die of greatest entropy whose mean is 4.5.
_target_: riskcurve.datasets.die.JaynesDie
probs: [0.0543531678, 0.0787715456, 0.1141599772, 0.1654468031, 0.2397744404, 0.3474940659]  # of each face
labels: null  # of the faces; null is 1, 2, ...
