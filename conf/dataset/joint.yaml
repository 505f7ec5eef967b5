# Any table of p(y) and p(x given y); an example of two inputs if none is given.
_target_: riskcurve.datasets.joint.Joint
classes: null  # p(y) by label
inputs: null  # for each input, by label, p(x given y) by level
