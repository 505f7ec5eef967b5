# Your text file, or a folder of them.
_target_: riskcurve.datasets.text.Text
path: null  # the file or folder
unit: word  # word (lower-cased) or char (as written)
test: null  # held-out text to score on
encoding: null  # null reads UTF-8, UTF-16 with a BOM, or Windows-1252
