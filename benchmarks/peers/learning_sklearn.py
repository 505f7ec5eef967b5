"""A scikit-learn model's learning curve on two processes: `learning_sklearn.py ridge`, `logistic` or `forest`."""

import sys
import warnings

import numpy as np
import pandas as pd
from joblib import Parallel, delayed


def model_of(job):
    if job == "forest":
        from sklearn.ensemble import RandomForestRegressor

        return RandomForestRegressor()
    from sklearn.linear_model import BayesianRidge, LogisticRegressionCV

    return BayesianRidge() if job == "ridge" else LogisticRegressionCV(solver="newton-cholesky", scoring="neg_log_loss")


def half(job, train, test, n, seed, count):
    warnings.simplefilter("ignore")
    rng, model, losses = np.random.default_rng([n, seed]), model_of(job), []
    for _ in range(count):
        rows = train[rng.choice(len(train), n, replace=False)]
        model.fit(rows[:, :-1], rows[:, -1])
        if job == "logistic":
            chances = model.predict_proba(test[:, :-1])[:, 1]
            losses.append(-np.log2(np.where(test[:, -1], chances, 1 - chances)).mean())
        else:
            losses.append(((model.predict(test[:, :-1]) - test[:, -1]) ** 2).mean())
    return losses


JOBS = {
    "ridge": ("numbers", "bayes", (10, 20, 50, 100, 1000), 2000),
    "logistic": ("labels", "bayes", (30, 100, 300), 100),
    "forest": ("numbers", "RandomForestRegressor", (30, 100, 300), 30),
}
table, name, sizes, replications = JOBS[sys.argv[1]]
parts = [pd.read_csv(f"{table}_{part}.csv").to_numpy(float) for part in ("train", "test")]
print("estimator,n,risk,risk_se")
with Parallel(2) as parallel:
    for n in sizes:
        losses = np.hstack(parallel(delayed(half)(sys.argv[1], *parts, n, seed, replications // 2) for seed in (0, 1)))
        print(name, n, losses.mean(), np.sqrt(losses.var(ddof=1) / len(losses)), sep=",")
