# A dask.distributed cluster.
_target_: riskcurve.study.engines.Dask
address: null  # tcp://HOST:PORT of a scheduler; null starts one that listens on loopback only
