"""Losses on a choice among outcomes, with or without the option to abstain. Configs name them by this package."""

from riskcurve.losses.decision.choice import Choice
from riskcurve.losses.decision.cost_matrix import CostMatrix
from riskcurve.losses.decision.reject import Reject
from riskcurve.losses.decision.zero_one import ZeroOne

__all__ = ["Choice", "CostMatrix", "Reject", "ZeroOne"]
