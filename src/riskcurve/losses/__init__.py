"""Losses: each picks the action that is best under a belief, and scores it against the truth."""
