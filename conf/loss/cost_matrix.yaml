# The action of least expected cost, from your table of costs.
_target_: riskcurve.losses.decision.CostMatrix
costs: null  # by outcome, then action; null makes a mistake cost 1, and missing the last outcome 5
confidence: null  # take the action reject below this probability; null goes by the costs
threshold: null  # a numeric outcome is decided as y > threshold; null is its 70th percentile
