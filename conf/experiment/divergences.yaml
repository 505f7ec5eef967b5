# @package _global_
# Cross-entropy, KL and Hellinger on one die.
defaults:
  - override /dataset: die
title: Cross-entropy, KL and Hellinger
lesson: >-
  Cross-entropy is the entropy of the truth plus the KL divergence, so the two rank estimators alike. KL differs by
  direction, and is infinite when a possible outcome is given no chance. The Hellinger distance is symmetric, and
  never above 1.
sample_sizes: [2, 5, 10, 20, 50, 100]
hydra:
  sweeper:
    params:
      loss: log,kl,hellinger
