# No model: your own estimators get the samples of dataset=custom as they are.
_target_: riskcurve.likelihoods.none.NoLikelihood
