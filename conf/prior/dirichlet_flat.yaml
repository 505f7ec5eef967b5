# The flat Dirichlet, the default for observed labels.
_target_: riskcurve.priors.dirichlet.DirichletPrior
alpha: 1  # one number for every category, or a list
class_alpha: 1  # the same for a classifier's class shares
