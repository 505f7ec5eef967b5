# @package _global_
# Which prior for a rate between 0.001 and 0.1?
title: Which prior for a rare event?
lesson: >-
  The rate is somewhere from 0.001 to 0.1. A flat prior pulls it toward 1/2, and Jeffreys' prior half as hard.
  Beta(1, 30) pulls it toward 0.03, which helps inside the range. The loss is KL, which punishes calling a possible
  event impossible.
defaults:
  - override /loss: kl
  - override /estimator: bayes
sample_sizes: [10, 30, 100, 300, 1000, 3000, 10000]
hydra:
  sweeper:
    params:
      prior: beta_1_1,jeffreys,beta_1_30
      dataset.p: 0.001,0.002,0.005,0.01,0.02,0.05,0.1
