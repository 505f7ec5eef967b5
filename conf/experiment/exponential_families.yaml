# @package _global_
# Natural parameters, and the MLE matching the data's mean statistics, in five families.
title: Exponential families
lesson: >-
  Each of these models has the form h(x) exp(η · T(x) - A(η)). The gradient of A is the mean of T, so the MLE is the
  model whose mean statistics equal the data's. The tables under "A closer look" show both for a sample of each.
sample_sizes: [10, 30, 100, 300]
replications: 2000
hydra:
  sweeper:
    params:
      likelihood: bernoulli,multinomial,gaussian,poisson,gamma
