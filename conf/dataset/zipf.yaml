# Words whose chances fall as a power of their rank.
_target_: riskcurve.datasets.zipf.Zipf
size: 1000  # of the vocabulary
exponent: 1  # p of rank k is proportional to k^-exponent
