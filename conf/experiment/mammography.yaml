# @package _global_
# Why a positive test for a rare disease is usually wrong.
defaults:
  - override /dataset: mammography
  - override /loss: cost_matrix
title: A positive mammogram
lesson: >-
  One patient in 100 has cancer. The test is positive for 80% of them, and for 9.6% of the others, so
  p(cancer given positive) is only 0.0776. Healthy is always the likelier answer. But where a missed cancer costs
  100 times a false alarm, the best action after a positive test is to treat it as cancer.
loss:
  costs:
    healthy: {healthy: 0, cancer: 1}
    cancer: {healthy: 100, cancer: 0}
sample_sizes: [10, 30, 100, 300, 1000, 3000]
