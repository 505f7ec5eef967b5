# covariance ~ InvWishart(dof, scale) and mean ~ N(mean, covariance / count).
_target_: riskcurve.priors.normal_inverse_wishart.NormalInverseWishartPrior
mean: 0  # a number or a list; null takes the pool's
count: 1  # the observations that this centre is worth
dof: null  # null is the number of columns plus 2
scale: 1  # a multiple of the identity, or a matrix; null takes the pool's variances
class_alpha: 2  # the Dirichlet on a classifier's class shares; MAP adds class_alpha - 1 to each count
