# @package _global_
# Good-Turing against adding a half to each count. Needs examples/ from a checkout.
defaults:
  - override /dataset: zipf
  - override /estimator: custom
  - override /loss: kl
title: Good-Turing against add-k
lesson: >-
  Adding k to each count gives the unseen words a share that k fixes, here with k = 1/2. Good-Turing learns that
  share from the words seen once, and gains most while many words are still unseen.
estimator:
  function: [examples.smoothing.good_turing, examples.smoothing.add_k]
  takes: statistics
baseline: add_k
sample_sizes: [100, 300, 1000, 3000]
replications: 200
