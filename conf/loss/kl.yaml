# KL divergence from the truth to the predictive, in bits.
_target_: riskcurve.losses.information.KL
