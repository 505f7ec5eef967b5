# Documents, with a word distribution for each class.
_target_: riskcurve.datasets.topics.Topics
classes: 2  # how many
size: 100  # of the vocabulary
length: 10  # words in a document
