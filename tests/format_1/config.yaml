likelihood:
  _target_: riskcurve.likelihoods.bernoulli.BernoulliLikelihood
prior:
  _target_: riskcurve.priors.beta.ElicitedBeta
  a: 2
  b: 3
dataset:
  _target_: riskcurve.datasets.values.Values
  values: [1, 0, 0, 0]
  counts: null
  success: null
  trials: null
  test: null
  encoding: null
sample_sizes: [2, 4]
method: monte_carlo
replications: 50
seed: 0
baseline: mle
title: null
lesson: null
estimator:
  mle:
    _target_: riskcurve.estimators.MaximumLikelihood
  map:
    _target_: riskcurve.estimators.MaximumPosterior
  bayes:
    _target_: riskcurve.estimators.Bayes
loss:
  _target_: riskcurve.losses.estimation.Squared
  of: null
cells:
- {"swept": {"prior": "beta_2_3"}}
- {"swept": {"prior": "beta_8_4"}, "prior": {"_target_": "riskcurve.priors.beta.ElicitedBeta", "a": 8, "b": 4}}
