# A few model-labelled English sentences that come with the package.
_target_: riskcurve.datasets.treebank.TaggedSample
test_share: 0.25  # the share of the sentences that each fold holds out
