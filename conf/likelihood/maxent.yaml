# Maximum entropy on a finite support: p(x) ∝ h(x) exp(w · T(x)).
_target_: riskcurve.likelihoods.maxent.MaxEntLikelihood
features: [x]  # names (x, x2, x3, log_x, sqrt_x, abs_x), or lists with a value for each outcome
base: null  # the weights h, one for each outcome; null is even
