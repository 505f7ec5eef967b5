# What every study starts from. Name any one of likelihood, prior and dataset; the others follow.
defaults:
  - _self_
  - likelihood: null
  - prior: null
  - dataset: null
  - estimator: all
  - loss: null
  - engine: local
  - experiment: null

sample_sizes: null  # training sizes; 0 is the prior alone, all a file's whole pool; null lets the dataset choose
target: {}  # find the size that brings risk, width, error_rate or reject_rate down to a value, or power or coverage up
method: auto  # exact, monte_carlo, or auto: exact wherever that is affordable
replications: null  # training sets for each size under Monte Carlo; null lets the dataset choose
keep_replications: false  # true simulates, and writes each training set's estimate and loss to replications.csv
keep_predictions: null  # true writes every cell's rows to predictions.csv, false none; null leaves out the very costly ones
seed: 0  # of every random draw
baseline: mle  # the estimator that the others are compared with; null for none
title: null  # the report's heading
lesson: null  # a paragraph below the first screen
out: null  # the result folder; null makes a new one under outputs/
overwrite: false  # true replaces another study's results in out
report: true  # false writes the config, the manifest and the CSV files only
workers: null  # threads or processes; null is all cores; never changes a result
