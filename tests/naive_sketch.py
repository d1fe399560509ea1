"""The triples of a word sketch, word by word, from the table in the manual."""

import math
from collections import Counter, namedtuple
from itertools import permutations

Word = namedtuple("Word", "lemma pos head deprel")  # heads count from 1, and the root has 0
CLASSES = {"NOUN": "NOUN", "PROPN": "NOUN", "VERB": "VERB", "ADJ": "ADJ", "ADV": "ADV"}


def conllu(documents):
    """Each document is a list of sentences, and each sentence a list of Words."""
    lines = []
    for number, sentences in enumerate(documents):
        lines.append(f"# newdoc id = {number}")
        for sentence in sentences:
            for n, (lemma, pos, head, deprel) in enumerate(sentence, 1):
                lines.append(f"{n}\t{lemma}\t{lemma}\t{pos}\t_\t_\t{head}\t{deprel}\t_\t_")
            lines.append("")
    return "\n".join(lines) + "\n"


def triples(sentence):
    """(node, relation, collocate, its class), with prepositions of one word."""
    words = dict(enumerate(sentence, 1))
    words[0] = Word("", "", 0, "")
    kind = {n: "PART" if w.deprel.endswith("prt") else CLASSES.get(w.pos) for n, w in words.items()}

    def below(head, *labels):
        return [n for n, word in words.items() if n and word.head == head and word.deprel in labels]

    def links():
        for n, (_, _, head, label) in words.items():
            above, of_verb = words[head], kind[head] == "VERB"
            if label in ("obj", "dobj", "nsubj:pass", "nsubjpass") and of_verb:
                yield head, "object", "object of", n
            if label == "nsubj" and below(head, "cop"):
                if not below(head, "case"):
                    yield n, "is", "said of", head
            elif label in ("nsubj", "obl:agent") and of_verb:
                yield head, "subject", "subject of", n
            if label == "pobj" and above.deprel == "agent" and kind[above.head] == "VERB":
                yield above.head, "subject", "subject of", n
            if label in ("amod", "advmod", "compound") or (
                label == "nmod" and not below(n, "case")
            ):
                yield head, "modifier", "modifies", n
            cases = [words[c].lemma for c in below(n, "case") if words[c].pos == "ADP"]
            if label in ("nmod", "obl", "obl:arg") and cases:
                yield head, f"X {cases[-1]} ...", f"... {cases[-1]} X", n
            if label == "pobj" and above.deprel in ("prep", "dative"):
                yield above.head, f"X {above.lemma} ...", f"... {above.lemma} X", n
            if label in ("acomp", "attr") and above.pos == "AUX":
                for subject in below(head, "nsubj")[-1:]:
                    yield subject, "is", "said of", n

    def top(n):
        return top(words[n].head) if words[n].deprel == "conj" else n

    found = []
    for first, name, converse, second in links():
        if {kind[first], kind[second]} <= {*CLASSES}:
            found += [(first, name, second), (second, converse, first)]
    for a, b in permutations(words, 2):
        if top(a) == top(b) and kind[a] == kind[b] in CLASSES:
            found.append((a, "and/or", b))
        if kind[b] == "PART" and words[b].head == a and kind[a] == "VERB":
            found.append((a, "particle", b))
    return [(words[a].lemma, name, words[b].lemma, kind[b]) for a, name, b in found]


def sketch(documents, node):
    """{(relation, term, pos): (count, docs, logdice)}."""
    every = [(n, *t) for n, document in enumerate(documents) for s in document for t in triples(s)]
    own = [(doc, tuple(cell)) for doc, lemma, *cell in every if lemma == node]
    totals, sizes = Counter(each[3:] for each in every), Counter(cell[0] for _, cell in own)
    docs = Counter(cell for _, cell in set(own))
    return {
        cell: (count, docs[cell], 14 + math.log2(2 * count / (sizes[cell[0]] + totals[cell[1:]])))
        for cell, count in Counter(cell for _, cell in own).items()
    }
