# With groups: pick the one believed best, and pay the true best minus the one picked.
_target_: riskcurve.losses.selection.Selection
