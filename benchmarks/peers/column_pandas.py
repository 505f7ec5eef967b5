"""Only reads one column of a long file, and so prints no risks."""

import pandas as pd

pd.read_csv("large.csv", usecols=["amount"]).amount.agg(["mean", "std"])
