# Your own generator, called as f(n, rng, **args); it returns a sample or (X, y).
_target_: riskcurve.config.generator.NamedGenerator
function: null  # MODULE.NAME in the working folder
args: null  # its keywords, as in dataset.args.effect=0.5
truth: null  # the judged value, or a mapping by parameter; null finds it from a very large sample
truth_from: null  # MODULE.NAME that finds it there; null is the MLE, or with no likelihood the first estimator
test_rows: null  # drawn for a loss on the next outcome; null is 5,000
