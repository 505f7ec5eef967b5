# A fruit from a red or a blue box.
_target_: riskcurve.datasets.joint.Joint
classes: {red: 0.4, blue: 0.6}  # p(y) by label
inputs:  # p(x given y)
  fruit:
    red: {orange: 0.75, apple: 0.25}
    blue: {orange: 0.25, apple: 0.75}
