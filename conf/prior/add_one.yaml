# The Dirichlet under which MAP adds one to the count of every class, level and word; the default for naive Bayes.
_target_: riskcurve.priors.dirichlet.DirichletPrior
alpha: 2  # for the levels and the words; Bayes adds alpha to each count, and MAP adds alpha - 1
class_alpha: 2  # the same for the class shares
