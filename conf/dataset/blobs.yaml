# A Gaussian cloud for each class.
_target_: riskcurve.datasets.blobs.Blobs
classes: 2  # how many
dimensions: 2  # of each point
separation: 2  # between the centres, in standard deviations
