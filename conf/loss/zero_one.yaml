# 1 if the most probable outcome is wrong.
_target_: riskcurve.losses.decision.ZeroOne
threshold: null  # a numeric outcome is decided as y > threshold; null is its 70th percentile
