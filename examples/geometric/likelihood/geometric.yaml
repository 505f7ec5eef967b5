# Failures before a first success, whose chance is p.
_target_: geometric.GeometricLikelihood
