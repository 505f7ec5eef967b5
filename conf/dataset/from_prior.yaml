# A new truth from the prior for each training set, which gives the Bayes risk.
_target_: riskcurve.datasets.from_prior.FromPrior
size: null  # categories or dimensions, where the prior does not say
trials: 10  # in each row, for binomial and multinomial
