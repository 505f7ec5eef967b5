"""Risk: the one scoring path, the ways of weighting training sets, and their summaries."""
