# Tosses of a coin.
_target_: riskcurve.datasets.coin.Coin
p: 0.3  # the chance of a 1
