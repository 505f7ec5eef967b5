# Your own function, from one raw sample to the parameter.
function: null  # MODULE.NAME in the working folder, or a list of them
