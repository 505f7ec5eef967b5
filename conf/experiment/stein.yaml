# @package _global_
# Stein's paradox: shrinking ten unrelated means beats the MLE. Needs examples/ from a checkout.
defaults:
  - override /dataset: groups
  - override /likelihood: gaussian_mean
  - override /prior: hierarchical
  - override /estimator: [bayes, pooled, custom]
title: Stein's paradox
lesson: >-
  Each group's own mean is its MLE, yet from three groups up James and Stein's shrunken means have the lower total
  squared error, whatever the true values. A prior that learns how much the groups differ gains in the same way.
  Pooling them all is biased, and more data do not help it.
dataset:
  values: [1, 1, 1, 1, 1, -1, -1, -1, -1, -1]
estimator:
  function: examples.shrinkage.james_stein
  takes: batch
sample_sizes: [1, 2, 5, 10]
replications: 1000
