# MLE, MAP and Bayes.
defaults:
  - mle
  - map
  - bayes
