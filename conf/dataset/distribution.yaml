# Any scipy.stats distribution; the true parameter is the one closest in KL.
_target_: riskcurve.datasets.distribution.AnyDistribution
name: expon  # such as t or lognorm
args: null  # a list, or a mapping such as {df: 3}
truth: null  # the value to estimate, or a mapping by parameter; needed where there is no mean
