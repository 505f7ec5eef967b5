# Hellinger distance between the truth and the predictive.
_target_: riskcurve.losses.information.Hellinger
