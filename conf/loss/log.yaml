# Cross-entropy of the predictive, in bits.
_target_: riskcurve.losses.information.Log
