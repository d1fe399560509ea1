"""What a release promises: that its files open, and give the rows of these command lines.

Run as a script with that release on PYTHONPATH, this records them in the folder that it is given.
"""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import termtool

SAMPLES = Path(__file__).resolve().parent.parent / "sample_corpora"
TALES = ["index", SAMPLES / "tales", "--metadata", SAMPLES / "tales/metadata.csv"]
RECIPE = "--window 5 --decay harmonic --boundary sentence --direction split --discount 1 --adjust"
FIRST = """
    terms --top 15
    terms --where folder=war --no-names --top 10
    terms --doc the-calm --top 8
    terms --near fool --top 8
    similar fool king --top 5
    similar fool --with knave --why --top 3
    similar ship --model tfidf --top 5
    similar ship --model svd --top 3
    similar --doc the-calm --top 4
    similar --doc the-calm --why --top 2
    similar --doc the-calm --method centroid --model ppmi --top 3
    erase E(crown,3) --where folder=voyage
    erase 'E("the king",2) | E(queen*,1)' --sample 6 --seed 3
    erase E(watch,4) --kwic --sort R1,L1 --where narrator=first
    erase E(bells,0) --context 3 --sort left --frequent-first
    erase 'E(king,10) >> E(fool,0)' --by folder
    erase '~E(the,2) & E(sea,9)' --count
    erase E(fool,5) --total --where 'year>=1600'
    erase E(captain,5) --plot --where folder=voyage
    erase E(calm,2) --blanks --where doc=voyage/the-calm.txt
    compare-erasers E(king,5) E(queen,2) E(king,2)
    compare-erasers 'E(gold,1) >= E(watch,0)' --why --top 2
    compare-erasers E(king,5) E(fool,5) --per-doc --where folder=court
    relations watch --top 5
    cluster watch --k 2
    cluster watch --k 2 --summary
    cluster --relation 'E(the,3) >= E(crown,0)'
    search 'gold watch' --top 4
    search 'the old king' --model tfidf --where folder=court --top 4
    search 'night watch' --model density --top 4
    duplicates --threshold 0.01 --top 5
    duplicates --threshold 0.01 --top 2 --why
    contrast --a narrator=first --b narrator=third --by frequency --top 8
    contrast --a folder=court --b folder!=court --min-count 8 --top 5
    contrast watch --a folder=court --b folder!=court --top 2 --why
    density E(king,10) E(queen,10) --by folder -o density.npz
""".strip()
COMPACT = """
    kwic 'gold|silver watch' --context 3 --sort right --fields year,narrator
    kwic 'the []{0,2} king' --boundary sentence --sample 5 --seed 2
    kwic '[word="bel+s?"]' --where folder=voyage
    freq 'king*' '*ness' 'the * of'
    freq king queen --by year:5
    freq 'poor *' --by match --top 4
    terms --ngram 3 --min-docs 2 --top 8
    terms --in 'E(king,2,0)' --stop-words the,a --top 6
    terms --near fool --measure logdice --min-count 2 --why --top 4
    terms --near 'the king' --measure ll --boundary sentence --top 4
    terms --doc the-calm --no-numbers --top 4
    terms --near fool --top 4
    similar fool --top 4
    similar fool --with knave --why --top 2
    similar --doc the-calm --method delta --features 30 --top 3
    similar --doc the-calm --method delta --by folder
    erase 'E(the * of,1,3)' --boundary line --kwic
    erase 'E(king,5)' --by year:10
    search watch --require 'gold watch' --top 3
    search 'night watch' --feedback --top 3
    cluster --k 3 --summary
    contrast --a folder=voyage --by frequency --ngram 2 --top 6
    contrast --a folder=war --by frequency --no-names --stop-words the --top 6
"""
LAYERS = """
    kwic '[pos=ADJ] [lemma=woman]'
    kwic '[lemma=see & pos!=NOUN]'
    freq '[lemma=go]' --by match
    freq went saw --layer lemma
    freq saw --layer pos --by match
    terms --layer deprel --top 5
    terms --in 'E([pos=NOUN],1,0)' --layer pos
    terms --near go --top 3
    search went --layer lemma
"""
THIRD = """
    kwic 'the []{0,3} king' --where folder=war --punctuation
    kwic '<s> "The" king' --hits outer --sample 4
    freq 'the []{0,3} king' 'watch the' --by folder --share --interval
    freq 'poor *' --by match,folder --top 3
    collocates watch --why --top 4
    collocates king queen --min-count 2 --top 3 --why
    keywords --a folder=voyage --top 5 --why
    keywords --a folder=court --ngram 2 --top 4
    documents --count 'the []{0,3} king' --where folder=court
    search 'keep watch on the wall' --passages --top 3
    search 'gold watch' --passages --why --top 2
    search 'gold watch' --top 3
    similar fool --top 4
    terms --near fool --top 4
    terms --ngram 2 --top 5
"""
RULE = """
    terms --top 0
    freq 000 500 u "l'eau" eau 'lord hamlet' cafe
    freq 'horse a' --boundary sentence
    kwic 500
    similar fool --top 2
"""
PARSED = """
    collocates woman --by relation --min-count 1 --why
    kwic '[pos=ADJ]+ [pos=NOUN]' --hits outer --tags
"""
OWN_TEXTS = Path(__file__).resolve().parent / "fixtures/release-1.2.0/texts"
# For each release and each of its folders: the stages that fill the folder, and look-ups in it.
RELEASES = {
    "1.0.0": {".": ([TALES, ["tfidf"], ["ppmi"], ["svd", "--dims", 20]], FIRST)},
    "1.1.0": {
        "compact": (
            [[*stage, "--compact"] for stage in (TALES, ["tfidf"], ["ppmi", *RECIPE.split()])],
            COMPACT,
        ),
        "layers": (
            [
                ["index", SAMPLES / "tagged"],
                ["tfidf", "--layer", "lemma"],
                ["ppmi", "--layer", "lemma", "--min-count", 1],
            ],
            LAYERS,
        ),
    },
    "1.2.0": {
        "compact": ([[*stage, "--compact"] for stage in (TALES, ["tfidf"], ["ppmi"])], THIRD),
        "rule": (
            [
                ["index", OWN_TEXTS, "--fold", "--clean", "urls"],
                ["tfidf"],
                ["ppmi", "--min-count", 1],
                ["svd", "--dims", 3],
            ],
            RULE,
        ),
        "parsed": ([["index", SAMPLES / "tagged"]], PARSED),
    },
}


def lines_of(look_ups):
    return [line.strip() for line in look_ups.strip().splitlines()]


def record(folder):
    def run(place, *arguments):
        command = [sys.executable, "-m", "termtool", *map(str, arguments), "-d", "."]
        (folder / place).mkdir(parents=True, exist_ok=True)
        return subprocess.run(command, cwd=folder / place, check=True, capture_output=True).stdout

    rows = {}
    for place, (stages, look_ups) in RELEASES[termtool.__version__].items():
        for stage in stages:
            run(place, *stage)
        for line in lines_of(look_ups):
            printed = run(place, *shlex.split(line), "--format", "jsonl")
            rows[line] = list(map(json.loads, printed.splitlines()))
        for name in "density.npz", ".termtool-inputs":
            (folder / place / name).unlink(missing_ok=True)
    entries = (f"{json.dumps(line)}: {json.dumps(each)}" for line, each in rows.items())
    (folder / "rows.json").write_text("{\n" + ",\n".join(entries) + "\n}\n")


if __name__ == "__main__":
    record(Path(sys.argv[1]))
