"""Input past each stated limit is refused by a process that has little memory and CPU time."""

import gzip
import os
import zipfile
from pathlib import Path

import pytest
from conftest import write_files

from termtool.base import limits
from termtool.base.limits import MAX_WIDTH_DIGITS
from termtool.indexing import vocabulary


def _cap():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


@pytest.fixture
def refusal(tt):
    def run(*arguments, code=1, **options):
        return tt.spawn(
            *arguments, code=code, preexec_fn=_cap if os.name == "posix" else None, **options
        ).err

    return run


def sparse(name, size, head=b""):
    Path(name).write_bytes(head)
    os.truncate(name, size)
    return name


def test_document_size(refusal):
    sparse("a.txt", limits.MAX_DOCUMENT_BYTES + 1)
    assert "a.txt is over the limit of 256 MiB" in refusal("index", "a.txt")
    with open(sparse("endless", 8 << 30), "rb") as pipe:
        assert "stdin is over the limit of 256 MiB" in refusal("index", "-", stdin=pipe)


def test_line_size(refusal):
    name = sparse("a.jsonl", limits.MAX_DOCUMENT_BYTES + (2 << 20), b'{"text": "fool"}\n')
    assert "a line of a.jsonl is over the limit of 256 MiB" in refusal("index", name)


def test_token_length(tt, refusal):
    longest = "a" * limits.MAX_TOKEN_BYTES
    tt.index([longest])
    write_files("texts", [f"fool\n{longest}a"])
    assert "0.txt, line 2: a token is over the limit of 65,535 bytes" in refusal("index", "texts")
    assert [row["term"] for row in tt.rows("terms")] == [longest]


@pytest.mark.parametrize("name", ["a.txt.gz", "a.csv.gz"])
def test_gzip_expansion(refusal, name):
    megabyte = gzip.compress(b"." * 999_999 + b"\n")
    Path(name).write_bytes(gzip.compress(b"text\n") + megabyte * 4000)
    assert "unpacks to over 200 times its size" in refusal("index", name)


def test_zip_expansion(refusal):
    with zipfile.ZipFile("a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", b"a " * (limits.FREE_EXPANSION_BYTES // 2 + 1))
    assert "a.zip unpacks to over 200 times its size" in refusal("index", "a.zip")


def test_metadata_fields(refusal):
    fields = "".join(f', "f{n}": 1' for n in range(limits.MAX_FIELDS))
    Path("a.jsonl").write_text('{"text": "fool"' + fields + "}")
    assert "the limit is 1,000 metadata fields" in refusal("index", "a.jsonl")


@pytest.mark.parametrize(("texts", "what"), [(["a b c"], "terms"), (["a"] * 3, "documents")])
def test_label_count(tt, monkeypatch, texts, what):
    monkeypatch.setattr(vocabulary, "MAX_LABELS", 2)  # the real limit takes tens of gigabytes
    assert f"at most 2 {what}" in tt("index", write_files("texts", texts), code=1).err


def test_yaml_size(refusal):
    assert "over the limit of 1 MiB" in refusal("run", sparse("a.yaml", 8 << 30), code=2)


@pytest.mark.parametrize(
    ("text", "message"),
    [("dir: " + "[" * 100_000, "limit of 20 levels"), ("a: &a [x]\nb: [*a, *a]", "aliases")],
    ids=["nesting", "aliases"],
)
def test_yaml_shape(refusal, text, message):
    Path("a.yaml").write_text(text)
    assert message in refusal("run", "a.yaml", code=2)


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("(" * 20_000 + "E(a,1)" + ")" * 20_000, "at most 100 levels"),
        ("|".join(["E(a,1)"] * (limits.MAX_EXPRESSION_SIZE + 1)), "at most 10,000 plain erasers"),
        (f"E(a,{'9' * (MAX_WIDTH_DIGITS + 1)})", "at most 100 digits"),
    ],
    ids=["depth", "size", "width"],
)
def test_expressions(refusal, expression, message):
    if os.name == "nt" and len(expression) > 32_000:
        pytest.skip("a command line on Windows is too short to reach this limit")
    assert message in refusal("erase", expression, "--text", "a", code=2)


def erasers(count):
    return [f"E(king,{width})" for width in range(count)]


@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        (["ppmi", "--window", limits.MAX_WINDOW + 1, "-o", "x.npz"], "1000"),
        (["svd", "--dims", limits.MAX_DIMS + 1, "-o", "x.npz"], "2000"),
        (["density", *erasers(limits.MAX_DENSITY_ERASERS + 1), "-o", "x.npz"], "limit of 5"),
        (["compare-erasers", *erasers(limits.MAX_COMPARED_ERASERS + 1)], "30"),
        (["cluster", *["--relation", "E(a,1) >= E(b,0)"] * (limits.MAX_RELATIONS + 1)], "100"),
        (["duplicates", "--shingle", limits.MAX_SHINGLE + 1], "1000"),
        (
            ["report", "-o", "x.html", *(f"--word=w{n}" for n in range(limits.MAX_TOPICS + 1))],
            "limit of 100",
        ),
    ],
    ids="window dims density compared relations shingle topics".split(),
)
def test_options(refusal, tales, arguments, limit):
    assert limit in refusal(*arguments, "-d", tales, code=2).replace(",", "")


def test_clusters(tt, refusal):
    tt.index(["".join(f"king w{n % 50} w{n % 7}\n" for n in range(200))], "--split", "line")
    assert "limit of 100" in refusal("cluster", "king", "--k", limits.MAX_CLUSTERS + 1, code=2)


def test_words_of_a_query(tt, refusal):
    words = " ".join(f"w{n}" for n in range(limits.MAX_QUERY_WORDS + 1))
    tt.index([words, "fool"])
    assert "limit of 1,000" in refusal("search", words, "--model", "density", code=None)


def test_add_k_density(tt, refusal):
    tt.index([" ".join(f"w{n}" for n in range(30_000)) + " ho" * 100_000])
    err = refusal("ppmi", "--add-k", "0.01", "--min-count", "1", "--alpha", "1", "--jobs", "1")
    assert "over the limit of 100,000,000; pass --observed-only" in err


def test_counted_repeats(refusal):
    pattern = "((a{1000}){1000}){1000}"
    assert "over the limit of 100,000" in refusal("index", ".", "--exclude", pattern, code=2)


def test_a_runaway_regex_times_out(refusal):
    err = refusal("index", write_files("texts", ["a" * 80 + "!"]), "--exclude", "(a|aa)+$", code=2)
    assert "(a|aa)+$ timed out after 5 s on 0.txt" in err
