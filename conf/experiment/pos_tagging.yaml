# @package _global_
# Part-of-speech tagging by backing off from specific contexts to general ones.
defaults:
  - override /dataset: tagged_sample
  - override /loss: zero_one
title: Tagging by backoff
lesson: >-
  A word with its neighbour says most about its tag, but is rarely seen twice. The MLE uses the first context that
  it has seen. MAP and Bayes shrink each context toward the next, down to the word's shape, which also covers
  unknown words. The sentences here are few and model-labelled; give dataset=treebank for real figures.
