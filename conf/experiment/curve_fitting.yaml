# @package _global_
# Polynomials through noisy points of a sine: overfitting, and what a prior does about it.
defaults:
  - override /dataset: sine
  - override /likelihood: polynomial
  - override /prior: gaussian_weights
title: Polynomial curve fitting
lesson: >-
  After chapter 1 of Bishop's Pattern Recognition and Machine Learning. Degrees 0 and 1 are too stiff to follow
  sin 2πx. Degree 9 passes through 10 points exactly: its training error is 0 and its test error is large. More
  data cure that, and so does a prior on the weights. The predictive band of Bayes narrows as data arrive.
dataset:
  design: grid
likelihood:
  noise_sd: 0.3
sample_sizes: [10, 15, 30, 100, 300]
replications: 2000
hydra:
  sweeper:
    params:
      likelihood.degree: 0,1,3,6,9
      prior.precision: 0.005,1
