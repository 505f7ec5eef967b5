"""Charts drawn as figures."""
