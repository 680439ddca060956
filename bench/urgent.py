"""How many of a hotline's urgent orders the word list flags: python -m bench.urgent FILE COLUMN VALUE

The list was written after reading the even rows, so only the odd ones count.
"""

import sys

import govtext_core as govtext
from govtext_core.corpus.urgency import words_found_in

file, column, value = sys.argv[1:]
corpus = govtext.read_corpus(file)
flagged, is_urgent = (words_found_in(corpus) != "")[::2], (corpus.text(column) == value)[::2]
print(flagged.groupby(is_urgent.map({True: value, False: "others"})).agg(["sum", "size", "mean"]))
