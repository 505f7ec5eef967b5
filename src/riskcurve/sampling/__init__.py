"""The sources of training sets: independent draws, resampling, folds and probes."""
