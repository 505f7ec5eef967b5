# A Dirichlet. Bayes adds alpha to each count, and MAP adds alpha - 1.
_target_: riskcurve.priors.dirichlet.DirichletPrior
alpha: 2  # one number for every category, or a list
class_alpha: 1  # the same for a classifier's class shares
