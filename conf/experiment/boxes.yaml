# @package _global_
# The sum, product and Bayes rules, on fruit from two boxes.
defaults:
  - override /dataset: boxes
  - override /loss: zero_one
title: Which box did the orange come from?
lesson: >-
  The red box is picked 40% of the time, and three of its four fruits are oranges; in the blue box one of four is.
  The sum rule gives p(orange) = 0.45, and Bayes' rule gives p(red given orange) = 2/3. The curves show how fast
  each estimator learns this table from examples.
sample_sizes: [1, 2, 5, 10, 20, 50]
