"""Whether a likelihood fits the rows of a file, and the intervals that hold if it does not."""
