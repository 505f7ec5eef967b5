# Bits per symbol of the predictive's Huffman code.
_target_: riskcurve.losses.information.CodeLength
