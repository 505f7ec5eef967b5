# A short story and made-up misspellings of its words, which come with the package.
_target_: riskcurve.datasets.misspellings.MisspellingsSample
