# Failures before a first success, with p = 0.3.
_target_: riskcurve.datasets.distribution.AnyDistribution
name: nbinom
args: [1, 0.3]
