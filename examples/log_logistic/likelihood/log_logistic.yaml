# Lifetimes whose hazard rises and then falls, with a median and a shape.
_target_: log_logistic.LogLogisticLikelihood
