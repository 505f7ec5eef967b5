# No prior, which goes with likelihood=none.
_target_: riskcurve.priors.none.NoPrior
