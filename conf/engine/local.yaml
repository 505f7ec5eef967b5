# This machine: threads, and processes for your own code.
_target_: riskcurve.study.engines.Local
