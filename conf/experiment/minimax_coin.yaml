# @package _global_
# The estimate of a chance whose worst risk is least. Needs examples/ from a checkout.
defaults:
  - override /estimator: custom
title: The minimax coin
lesson: >-
  Adding √n / 2 heads and as many tails gives the risk 1 / (4 (1 + √n)²) at every chance. That beats the MLE near
  1/2, in a range that narrows as n grows, and loses to it elsewhere.
estimator:
  function: examples.proportions.minimax
  takes: statistics
sample_sizes: [4, 16, 100, 400]
hydra:
  sweeper:
    params:
      dataset.p: 0.05,0.1,0.2,0.3,0.4,0.5
