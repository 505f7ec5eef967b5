# Tosses of a coin.
_target_: riskcurve.datasets.simulated.Coin
p: 0.3  # the chance of a 1
