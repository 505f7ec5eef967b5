# A classifier whose inputs (categories, numbers, text) are independent given the class.
_target_: riskcurve.likelihoods.naive_bayes.NaiveBayesLikelihood
