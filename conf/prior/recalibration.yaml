# Normal about an intercept of 0 and a slope of 1, which leave your model's chances as they are.
_target_: riskcurve.priors.recalibration.RecalibrationPrior
intercept_sd: 1  # how far all the log odds may be off
slope_sd: 0.5  # how far they may be too bold or too timid
