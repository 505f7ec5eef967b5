# A classifier with a full-covariance Gaussian for each class.
_target_: riskcurve.likelihoods.gaussian_classes.GaussianClassesLikelihood
