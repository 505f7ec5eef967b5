# @package _global_
# Add-one smoothing on a nursery rhyme.
defaults:
  - override /dataset: rhyme
  - override /prior: dirichlet_flat
title: A bag of words
lesson: >-
  The rhyme has 17 words, and never uses big, black or rain, so the MLE calls them impossible. Under a flat
  Dirichlet, Bayes adds one to each of the 10 counts: lamb gets 5/27, and each unseen word 1/27.
