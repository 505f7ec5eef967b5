# Answer, or pass when passing is cheaper.
_target_: riskcurve.losses.decision.Reject
reject_cost: 0.35  # the cost of passing
error_cost: 1  # the cost of a wrong answer
confidence: null  # pass below this probability; null is 1 - reject_cost / error_cost
threshold: null  # a numeric outcome is decided as y > threshold; null is its 70th percentile
