# A screening test for a rare disease.
_target_: riskcurve.datasets.joint.Joint
classes: {healthy: 0.99, cancer: 0.01}  # p(y) by label
inputs:  # p(x given y)
  test:
    healthy: {positive: 0.096, negative: 0.904}
    cancer: {positive: 0.8, negative: 0.2}
