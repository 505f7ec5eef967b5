# A weak normal-inverse-Wishart with the pool's centre and scale, the default for observed classes.
_target_: riskcurve.priors.normal_inverse_wishart.NormalInverseWishartPrior
mean: null  # a number or a list; null takes the pool's
count: 0.1  # the observations that this centre is worth
dof: null  # null is the number of columns plus 2
scale: null  # a multiple of the identity, or a matrix; null takes the pool's variances, or less for a tight class
class_alpha: 2  # the Dirichlet on a classifier's class shares; MAP adds class_alpha - 1 to each count
