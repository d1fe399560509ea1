"""Two checks on chance: are keywords and intervals right about their own uncertainty?

    python benchmarks/chance.py plays/index.npz addresses/index.npz wiki17/index.npz

Keywords: between two random groups of documents, which differ only by chance, at most 0.2% of the
frequent words should reach p < .001, on either side.
Intervals: the 95% interval from a random group should hold the whole corpus's rate for 90% of them
or more. These groups are drawn with replacement, or a large one would nearly be the corpus.

The usual method takes every token as an independent trial: G² against χ², and Wilson's interval.
Our coverage is also given for the "widespread" words, which half of the documents have, and for the
"bursty" tenth with the highest design effect, such as names, which a small group may never meet.
"""

import argparse

import numpy as np
from scipy import sparse, stats

import termtool
from termtool.stats import association, intervals

SIZES = 5, 10, 19, 50, 100
LEVEL, MOST_FALSE, LEAST_COVERED = 0.001, 0.002, 0.9


def sums_of(counts, tokens):
    """From words × documents, and each document's tokens."""
    squares = (counts * counts).sum(axis=1)
    return intervals.UnitSums(
        len(tokens), counts.sum(axis=1), tokens.sum(), squares, counts @ tokens, tokens @ tokens
    )


def p_values(a, b):
    """Each word's p between two groups: by the usual method, and by ours."""
    counts, tokens = np.stack([a.x, b.x]), np.array([a.n, b.n])
    with np.errstate(invalid="ignore"):
        ll = association.log_likelihoods(counts, tokens)[0]
    v = intervals.unit_variance(a) + intervals.unit_variance(b)
    effect = intervals.design_effect(v, intervals.binomial_variance(counts, tokens[:, None]).sum(0))
    return stats.chi2.sf(ll, 1), intervals.f_tail(ll / effect, min(a.m, b.m) - 1)


def covered(group, truth):
    """Whether each word's interval holds its true rate: by the usual method, and by ours."""
    usual = intervals.wilson_interval(group.x / group.n, group.n, stats.norm.isf(0.025))
    return [
        (low <= truth) & (truth <= high) for low, high in (usual, intervals.rate_interval(group))
    ]


def check_against_command(index, groups, words, ours):
    """The draws use a matrix, for speed. This shows that `keywords` gives the same p."""
    a, b = ("doc=" + "|".join(index.documents[n] for n in group.tolist()) for group in groups)
    rows = termtool.find_keywords(index, a, b, termtool.KeywordOptions(top=0))
    expected = dict(zip(words, ours, strict=True))
    pairs = np.array([(row.p, expected[row.term]) for row in rows if row.term in expected])
    assert len(pairs) and np.allclose(*pairs.T, rtol=1e-6, atol=0), "`keywords` gives another p"


def measure(path, frequent, draws):
    index, random = termtool.Index(path), np.random.default_rng(0)
    terms = np.argsort(-index.term_counts, kind="stable")[:frequent].tolist()
    documents = np.flatnonzero(index.doc_lengths)
    rows = sparse.vstack([index.term_documents(term, term + 1).to_scipy() for term in terms])
    counts, tokens = rows.toarray().astype(float), index.doc_lengths.astype(float)

    def group(chosen):
        return sums_of(counts[:, chosen], tokens[chosen])

    whole = group(documents)
    effects = intervals.unit_variance(whole) / intervals.binomial_variance(whole.x, whole.n)
    bursty = effects >= np.quantile(effects, 0.9)
    widespread = np.count_nonzero(counts, axis=1) >= len(documents) / 2
    for size in (size for size in SIZES if size <= len(documents)):
        halves = [random.permutation(documents)[: 2 * size] for _ in range(draws)]
        false = "-", "-"
        if 2 * size <= len(documents):
            p = np.array([p_values(group(both[:size]), group(both[size:])) for both in halves])
            words = [index.terms[term] for term in terms]
            check_against_command(index, np.split(halves[0], 2), words, p[0, 1])
            usual, ours = (p < LEVEL).mean(axis=(0, 2))
            false = f"{usual:.2%}", f"{ours:.3%}" + " MISSED" * bool(ours > MOST_FALSE)
        samples = (group(random.choice(documents, size)) for _ in range(draws))
        held = np.mean([covered(sample, whole.x / whole.n) for sample in samples], axis=0)
        usual, ours = held.mean(axis=1)
        coverage = f"{usual:.1%}", f"{ours:.1%}" + " MISSED" * bool(ours < LEAST_COVERED)
        by_kind = (f"{held[1, kind].mean():.1%}" for kind in (widespread, bursty))
        print(path, size, *false, *coverage, *by_kind, sep="\t", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("indexes", nargs="+")
    parser.add_argument("--words", type=int, default=1000, help="how many of the commonest to try")
    parser.add_argument("--draws", type=int, default=200)
    arguments = parser.parse_args()
    print(
        f"index\tdocuments in a group\tfalse keywords: usual\tours (at most {MOST_FALSE:.1%})\t"
        f"coverage: usual\tours (at least {LEAST_COVERED:.0%})\twidespread\tbursty"
    )
    for path in arguments.indexes:
        measure(path, arguments.words, arguments.draws)


if __name__ == "__main__":
    main()
