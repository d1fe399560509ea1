"""The triples of a word sketch, word by word, from the table in the manual."""

import math
from collections import Counter, namedtuple
from functools import cache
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


@cache
def triples(sentence):
    """(node, relation, collocate, its class), with prepositions of one word."""
    given = {0: Word("", "", 0, ""), **dict(enumerate(sentence, 1))}

    def top(n):
        return top(given[n].head) if given[n].deprel == "conj" else n

    words = {n: Word(*word[:2], *given[top(n)][2:]) for n, word in given.items()}
    kind = {n: "PART" if w.deprel.endswith("prt") else CLASSES.get(w.pos) for n, w in words.items()}

    def below(head, label):
        return [
            n for n, word in words.items() if head and (word.head, word.deprel) == (head, label)
        ]

    def prepositions(n):
        return [words[case].lemma for case in below(n, "case") if words[case].pos == "ADP"]

    def links():
        for n, (_, pos, head, label) in words.items():
            above, of_verb = words[head], kind[head] == "VERB"
            has_case = below(n, "case") or below(top(n), "case")
            if label in ("obj", "dobj", "nsubj:pass", "nsubjpass") and of_verb:
                yield head, "object", "object of", n
            if of_verb and (label == "obl:agent" or (label == "nsubj" and not below(head, "cop"))):
                yield head, "subject", "subject of", n
            if label == "pobj" and above.deprel == "agent" and kind[above.head] == "VERB":
                yield above.head, "subject", "subject of", n
            if label in ("amod", "advmod", "compound") or (label == "nmod" and not has_case):
                yield head, "modifier", "modifies", n
            cases = prepositions(n) or prepositions(top(n))
            if label in ("nmod", "obl", "obl:arg") and cases:
                yield head, f"X {cases[-1]} ...", f"... {cases[-1]} X", n
            if label == "pobj" and above.deprel in ("prep", "dative"):
                yield above.head, f"X {above.lemma} ...", f"... {above.lemma} X", n
            subjects = []
            if label in ("acomp", "attr") and kind[head] is None and above.pos == "AUX":
                subjects += below(head, "nsubj")
            if below(n, "cop") and not has_case:
                subjects += below(n, "nsubj")
            if below(top(n), "cop") and not (has_case or below(n, "nsubj")) and pos != "VERB":
                subjects += below(top(n), "nsubj")
            yield from ((subject, "is", "said of", n) for subject in subjects)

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
