"""Files as people save them, turned into columns, words and tokens."""
