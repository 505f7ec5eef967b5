# @package _global_
# A prior from a mean and a standard deviation.
defaults:
  - override /prior: beta
title: A prior from a mean and a standard deviation
lesson: >-
  Someone expects a rate of 0.7, give or take 0.2. Matching those two moments gives Beta(2.975, 1.275), which is
  worth about four observations. Here the true rate is 0.6.
prior:
  mean: 0.7
  sd: 0.2
dataset:
  p: 0.6
