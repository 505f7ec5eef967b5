# @package _global_
# The mean, the median and Huber's estimate among outliers. Needs examples/ from a checkout.
defaults:
  - override /dataset: custom
  - override /likelihood: gaussian
  - override /estimator: custom
title: Mean, median and Huber under contamination
lesson: >-
  On clean normal data the mean, named MLE here, is best: the median's risk is about half as large again, and Huber's
  about 5% larger. Once one value in twenty has ten times the spread, the mean's risk is six times what it was, and
  the other two change little.
dataset:
  function: examples.outliers.contaminated
  args: {share: 0}
  truth: 0
estimator:
  function: [examples.outliers.median, examples.outliers.huber]
  takes: batch
sample_sizes: [10, 30, 100]
replications: 2000
hydra:
  sweeper:
    params:
      dataset.args.share: 0,0.05,0.2
