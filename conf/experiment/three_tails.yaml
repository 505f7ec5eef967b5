# @package _global_
# Three tails in three tosses: the MLE says heads is impossible, and a prior says otherwise.
defaults:
  - override /dataset: values
  - override /likelihood: bernoulli
title: Three tails
lesson: >-
  After three tails the MLE of the chance of heads is 0, which would bet anything against heads. The mode of the
  posterior is (heads + a - 1) / (n + a + b - 2): 1/6 under Beta(2, 3), and 7/13 under Beta(8, 4). With so little
  data, the prior decides.
dataset:
  values: [0, 0, 0]
hydra:
  sweeper:
    params:
      prior: beta_2_3,beta_8_4
