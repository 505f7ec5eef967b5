# @package _global_
# Firth's logistic regression against the MLE. Needs examples/ from a checkout.
defaults:
  - override /dataset: custom
  - override /likelihood: logistic
  - override /estimator: custom
title: Firth against the MLE
lesson: >-
  In small samples the MLE of a logistic slope is too steep, and where the dose separates the outcomes it does not
  exist. Firth's penalty always gives an estimate, and removes most of the bias.
dataset:
  function: examples.firth.doses
  args: {slope: 1}
  truth: {w: [0, 1]}
estimator:
  function: examples.firth.firth
loss:
  of: w
sample_sizes: [20, 40, 100]
replications: 500
