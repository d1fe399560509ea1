"""Files that start with fields: mail, and Markdown with front matter."""

import mailbox
import random
from email.message import EmailMessage

import pytest
from indexed import field, lines, texts
from made_files import read

from termtool.indexing import dispatch
from termtool.sources.readers import pieces

YAML = "---\nTitle: No\nday: 2022-05-02\ntags: [bees, hives]\nby: {name: Ann}\n---\nThey swarm.\n"
TOML = (
    "+++\nTitle = 'No'\nday = 2022-05-02\ntags = ['bees', 'hives']\nby.name = 'Ann'\n+++\n"
    "They swarm.\n"
)
MAILBOX = """\
From ann@example.org Tue Oct  1 10:11:00 2019
From: =?utf-8?q?Zo=C3=AB?= <zoe@example.org>
Date: Tue, 1 Oct 2019 10:11:00 +0200
Content-Type: text/plain; charset=iso-8859-1
Content-Transfer-Encoding: quoted-printable

The caf=E9 is clo=
sed.
From now on, tea.

From bo@example.org Wed Oct  2 10:12:00 2019
From: Bo
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: text/html
Content-Transfer-Encoding: base64

PHA+V2hhdCBhIDxiPnBpdHk8L2I+PC9wPg==
--b
Content-Disposition: attachment; filename=menu.txt

scones
--b--
"""


@pytest.mark.parametrize("text", [YAML, TOML, "\ufeff" + YAML.replace("\n", "\r\n")])
def test_front_matter_is_metadata(tt, text):
    tt.index({"a.md": text})
    assert lines() == "they:7 swarm:7"
    found = [field(name)[0] for name in ("title", "day", "tags", "by.name")]
    assert found == ["No", "2022-05-02", "bees\nhives", "Ann"]


@pytest.mark.parametrize("text", ["---\nA rule, then prose.\n---\n", "---\nNote: never closed\n"])
def test_a_rule_across_the_page_is_no_front_matter(text):
    (document,), _ = read("a.md", text)
    assert document.text == text and not document.fields


@pytest.mark.parametrize("text", ["---\na: 1\nb: c: d\n---\n", "+++\na = 1\nb = c\n+++\n"])
def test_malformed_front_matter_is_named_with_its_line(tt, text):
    err = tt.index({"a.md": text, "b.md": "fool"}, code=3).err
    assert "(a.md): line 3 of its front matter" in err


@pytest.mark.parametrize("name", ["a.mbox", "a.txt", "Inbox"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_mailbox_gives_a_document_for_each_mail(tt, name, end):
    tt.index({name: MAILBOX.replace("\n", end)})
    assert list(texts()) == [f"{name}#1", f"{name}#2"]
    assert lines() == "the:7 café:7 is:7 closed:7 from:9 now:9 on:9 tea:9 what:19 a:19 pity:19"
    assert field("from") == ["Zoë <zoe@example.org>", "Bo"]
    assert field("date") == ["2019-10-01T10:11:00", None]


def test_a_memo_is_not_taken_for_mail(tt):
    tt.index({"a.txt": "From: Ann\nTo: Bo\n\nHello", "b.eml": "From: Ann\nTo: Bo\n\nHello"})
    assert texts() == {"a.txt": "from ann to bo hello", "b.eml": "hello"}


@pytest.mark.parametrize("seed", range(3))
def test_what_the_standard_library_writes_is_read_back_in_pieces(tt, monkeypatch, seed):
    chance, box, expected = random.Random(seed), mailbox.mbox("a.mbox"), []
    monkeypatch.setattr(pieces, "PIECE_CHARACTERS", 700)
    monkeypatch.setattr(dispatch, "_LARGE_FILE", 0)
    for number in range(30):
        mail, words = EmailMessage(), chance.choices(["café", "from", "über", "x"], k=30)
        mail["Subject"] = f"Réunion {number}"
        charset = chance.choice(["utf-8", "iso-8859-1"])
        transfer = chance.choice(["8bit", "base64", "quoted-printable"])
        mail.set_content("\n".join(words), charset=charset, cte=transfer)
        if chance.random() < 0.5:
            mail.add_alternative("<p>the same again</p>", subtype="html")
        box.add(mail)
        expected.append(" ".join(words))
    box.close()
    tt("index", "a.mbox")
    assert list(texts().values()) == expected
    assert field("subject") == [f"Réunion {number}" for number in range(30)]
