# Logistic regression on the logit of your own model's chances, in dataset.probability.
_target_: riskcurve.likelihoods.recalibration.RecalibrationLikelihood
