# The words of a nursery rhyme, as a bag of words.
_target_: riskcurve.datasets.values.Values
values: [mary, lamb, little, big, fleece, white, black, snow, rain, unk]  # the vocabulary
counts: [2, 4, 4, 0, 1, 1, 0, 1, 0, 4]  # of each word
test: null  # a file of one column to score on
encoding: null  # of that file
