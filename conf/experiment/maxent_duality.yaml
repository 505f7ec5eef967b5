# @package _global_
# The die of greatest entropy with mean 4.5 is a maximum-likelihood fit.
defaults:
  - override /dataset: values
  - override /likelihood: maxent
title: Maximum entropy and maximum likelihood
lesson: >-
  All that we know of a die is that its mean is 4.5. The distribution of greatest entropy with that mean is 0.054,
  0.079, 0.114, 0.165, 0.240 and 0.347. It has the form exp(w x), and it is also the MLE of that form for any data
  with this mean.
dataset:
  values: [1, 2, 3, 4, 5, 6]
  counts: [1, 2, 2, 3, 5, 7]
sample_sizes: [5, 10, 20]
