# MLE, MAP and Bayes; on a file with inputs, no_inputs too; with groups, pooled too.
defaults:
  - mle
  - map
  - bayes
