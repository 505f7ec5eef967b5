# Any scikit-learn classifier, regressor or pipeline, on the same training sets.
model: null  # a class or a factory, such as sklearn.ensemble.RandomForestClassifier, or a list of them
args: {}  # its keywords, as in estimator.args.max_depth=3
