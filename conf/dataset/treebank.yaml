# Your CoNLL-U file; n counts sentences.
_target_: riskcurve.datasets.treebank.Treebank
path: null  # the file
tag: upos  # or xpos
test: null  # a file to score on, or an untagged one to tag
test_share: 0.25  # the share of the sentences that each fold holds out, where there is no tagged test file
encoding: null  # null reads UTF-8, UTF-16 with a BOM, or Windows-1252
