# @package _global_
# How often an A/B test picks the worse arm, and what that costs.
defaults:
  - override /dataset: groups
  - override /prior: beta_1_1
  - override /loss: selection
title: An A/B test
lesson: >-
  With 500 visitors in each arm, a true 10% comes out ahead of a true 12% about one time in six. Arms of one size
  under one prior are ranked as their counts are, so MLE, MAP and Bayes make the same pick. Only more visitors help.
dataset:
  values: [0.10, 0.12]
sample_sizes: [20, 50, 100, 200, 500, 1000, 2000, 5000]
