# Gaussian vectors, of two dimensions or more.
_target_: riskcurve.datasets.normal_2d.Vectors
mean: [1, -1]  # the true mean
covariance: [[1, 0.5], [0.5, 2]]  # the true covariance
