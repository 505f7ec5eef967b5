# sin 2πx on [0, 1], with Gaussian noise.
_target_: riskcurve.datasets.sine.Sine
noise_sd: 0.3  # the true noise
design: random  # or grid: evenly spaced, with both ends
