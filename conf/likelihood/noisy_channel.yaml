# Spelling correction: the word c that maximises p(typed given c) p(c).
_target_: riskcurve.likelihoods.noisy_channel.NoisyChannelLikelihood
max_edits: 3  # how far a candidate may be from what was typed
errors:  # the chance of each edit, relative to typing the letter correctly
  substitute: 0.0001  # any letter for another
  substitute_vowel: 0.005  # a vowel for a vowel
  substitute_alike: 0.003  # consonants that can sound the same
  delete: 0.003  # a consonant left out
  delete_vowel: 0.008  # a vowel left out
  insert: 0.0002  # a consonant added
  insert_vowel: 0.002  # a vowel added
  doubling: 0.03  # a double letter made single, or a single one doubled
  transpose: 0.003  # neighbours swapped
  first_letter: 0.05  # a factor for a wrong first letter
