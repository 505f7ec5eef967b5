# A Beta, by a and b, by mean and sd, or by an interval; flat if none is given.
_target_: riskcurve.priors.beta.ElicitedBeta
a: null  # successes seen in advance, plus one
b: null  # failures seen in advance, plus one
mean: null  # with sd, in place of a and b
sd: null  # the standard deviation
lower: null  # with upper, an equal-tailed interval in place of a and b
upper: null  # the interval's upper end
mass: 0.95  # the probability of that interval
