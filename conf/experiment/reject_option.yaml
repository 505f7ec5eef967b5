# @package _global_
# Risk and reject rate as the cost of rejecting runs from nothing to the cost of an error.
defaults:
  - override /dataset: blobs
  - override /loss: reject
title: When to pass
lesson: >-
  Rejecting is best when the likeliest class has a probability below 1 - reject cost / error cost. At a cost of 0
  it pays to reject everything. With two classes nothing is rejected from half the cost of an error upwards, and
  the risk is the plain error rate.
sample_sizes: [20, 100]
hydra:
  sweeper:
    params:
      loss.reject_cost: 0,0.05,0.1,0.2,0.3,0.4,0.5,0.75,1
