"""Who is ahead of whom, worked out from the stored tables."""
