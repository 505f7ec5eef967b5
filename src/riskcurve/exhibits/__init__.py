"""Tables beside the risks: the fit to the whole pool, and what the figures show."""
