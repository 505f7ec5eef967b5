# Your own function, from a training set to an estimate or an interval.
function: null  # MODULE.NAME in the working folder, or a list of them
takes: sample  # f(sample) or f(X, y); batch: many at once; statistics: f(total, n) or f(counts), with exact risk
args: {}  # keywords for the function, as in estimator.args.k=1
