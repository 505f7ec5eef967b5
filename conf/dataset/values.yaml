# Observations typed into the config.
_target_: riskcurve.datasets.values.Values
values: [0, 1, 0, 0, 1, 0, 0, 0, 1, 0]  # numbers, labels or lists of numbers
counts: null  # how often each value occurs; with 0 it stays a possible outcome
success: null  # the label that counts as 1
trials: null  # behind each value, for binomial
test: null  # a file of one column to score on
encoding: null  # of that file
