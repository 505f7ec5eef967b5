# Your text or word counts, and pairs of typed and intended words.
_target_: riskcurve.datasets.misspellings.Misspellings
path: null  # a text, or a table of word,count
test: null  # a table of typed,intended
encoding: null  # null reads UTF-8, UTF-16 with a BOM, or Windows-1252
