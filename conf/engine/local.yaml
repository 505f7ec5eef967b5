# Threads on this machine.
_target_: riskcurve.study.engines.Local
