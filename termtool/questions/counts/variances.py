from termtool.questions.counts.ngram_counts import Units as Units
