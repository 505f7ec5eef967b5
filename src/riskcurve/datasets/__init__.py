"""Where training sets come from. A dataset is a config; opened for a likelihood, it is a source."""
