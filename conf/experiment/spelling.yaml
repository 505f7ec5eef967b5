# @package _global_
# Spelling correction by the noisy channel.
defaults:
  - override /dataset: misspellings_sample
  - override /loss: zero_one
title: The noisy channel
lesson: >-
  The best correction c of a typed word maximises p(typed given c) p(c). The first factor is a model of typing
  errors, and the second a language model estimated from n words. The MLE can never propose a word that it has not
  seen; a smoothed model can.
