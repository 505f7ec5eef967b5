# @package _global_
# Means of 1, 5, 10 and 20 draws from a skewed distribution.
defaults:
  - override /dataset: distribution
  - override /likelihood: gaussian_mean
  - override /estimator: mle
title: The central limit theorem
lesson: >-
  Beta(1, 5) is far from normal, with mean 1/6 and variance 5/252. The mean of n draws has that variance over n,
  and by n = 20 its distribution is close to a normal one.
dataset:
  name: beta
  args: [1, 5]
sample_sizes: [1, 5, 10, 20]
