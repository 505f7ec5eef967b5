# @package _global_
# A Huffman code beside the entropy.
defaults:
  - override /dataset: die
  - override /loss: code_length
title: Huffman coding
lesson: >-
  For the probabilities 0.25, 0.25, 0.2, 0.15 and 0.15, the Huffman code takes 2.3 bits per symbol, against an
  entropy of 2.285. It is always within one bit of the entropy, and reaches it only for powers of 1/2. A code built
  from estimated probabilities is longer.
dataset:
  probs: [0.25, 0.25, 0.2, 0.15, 0.15]
  labels: [a, b, c, d, e]
