# Learns its own strength from each training set: for groups, regression and logistic.
_target_: riskcurve.priors.hierarchical.HierarchicalPrior
