# MLE, MAP and Bayes; on a file with inputs, no_inputs too.
defaults:
  - mle
  - map
  - bayes
