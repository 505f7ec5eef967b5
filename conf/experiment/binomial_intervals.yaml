# @package _global_
# Exact coverage of five intervals for a chance. Needs examples/ from a checkout.
defaults:
  - override /estimator: custom
  - override /loss: interval
title: Intervals for a chance
lesson: >-
  After Brown, Cai and DasGupta (2001). Wald's interval, named MLE here, mostly covers less often than the 95% that it
  claims, and far less near 0. Wilson's, Agresti and Coull's and Jeffreys' mostly stay closer. Clopper and Pearson's
  never covers less than 95%, and pays for that in width.
estimator:
  function:
    - examples.proportions.wilson
    - examples.proportions.agresti_coull
    - examples.proportions.clopper_pearson
    - examples.proportions.jeffreys
  takes: statistics
method: exact
sample_sizes: [10, 20, 40, 100, 200]
hydra:
  sweeper:
    params:
      dataset.p: 0.05,0.2,0.5
