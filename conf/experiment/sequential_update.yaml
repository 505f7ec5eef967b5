# @package _global_
# One head turns Beta(2, 2) into Beta(3, 2).
defaults:
  - override /dataset: values
  - override /likelihood: bernoulli
  - override /prior: beta_2_2
title: Updating a belief
lesson: >-
  A Beta prior stays a Beta: each head adds 1 to a, and each tail adds 1 to b. One head turns Beta(2, 2) into
  Beta(3, 2), with mean 3/5 and mode 2/3. That posterior is the prior for the next toss, so the order of the data
  does not matter.
dataset:
  values: [1]
