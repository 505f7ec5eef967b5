"""The code that fits the models which have no closed form."""
