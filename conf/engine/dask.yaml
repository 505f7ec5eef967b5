# A dask.distributed cluster.
_target_: riskcurve.study.engines.Dask
address: null  # tcp://HOST:PORT of a scheduler; null starts one that listens on loopback only
patience: 30  # seconds to wait while the cluster has no workers
