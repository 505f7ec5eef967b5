"""From typed words to a result folder: configs, sweeps, engines and storage."""
