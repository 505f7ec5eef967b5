"""How many observations a target needs."""
