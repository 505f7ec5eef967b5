likelihood:
  _target_: riskcurve.likelihoods.bernoulli.BernoulliLikelihood
prior:
  _target_: riskcurve.priors.beta.ElicitedBeta
  a: 2
  b: 3
dataset:
  _target_: riskcurve.datasets.values.Values
  values: [1, 0, 0, 0, 1, 0, 0, 0]
  counts: null
  success: null
  trials: null
  test: null
  encoding: null
loss:
  _target_: riskcurve.losses.estimation.Squared
  of: null
sample_sizes: [2, 4]
target:
  risk: 0.02
method: monte_carlo
replications: 50
keep_replications: false
keep_predictions: null
seed: 0
baseline: mle
title: null
lesson: null
estimator:
  mle:
    _target_: riskcurve.estimators.mle.MaximumLikelihood
  map:
    _target_: riskcurve.estimators.map.MaximumPosterior
  bayes:
    _target_: riskcurve.estimators.bayes.Bayes
cells:
- {"swept": {"prior": "beta_2_3"}}
- {"swept": {"prior": "beta_8_4"}, "prior": {"_target_": "riskcurve.priors.beta.ElicitedBeta", "a": 8, "b": 4}}
