"""--clean garbled: the index of a garbled text is that of the sound one."""

import json

import pytest
from indexed import field, lines, texts

SOUND = {
    "french": "Où est\nl’œuvre ?\nÉté\n« à\xa0demain »\nplain\nÇa\nÊtre là\n",
    "russian": "Где твой новый дом\nон там\n",
    "greek": "το σπίτι μου\n",
    "chinese": "我的家很大。你好\n",
    "emoji": "fine 🐝 day\n",
}


def garbled(text, encoding="windows-1252"):
    return "".join(bytes([byte]).decode(encoding, "ignore") or chr(byte) for byte in text.encode())


@pytest.mark.parametrize(
    ("language", "encoding"),
    [
        *((language, "windows-1252") for language in SOUND),
        ("french", "latin-1"),
        ("french", "mac-roman"),
        ("russian", "windows-1251"),
    ],
)
def test_a_garbled_record_reads_as_the_sound_one(tt, language, encoding):
    sound = SOUND[language]
    records = [{"id": "sound", "text": sound}, {"id": "bad", "text": garbled(sound, encoding)}]
    tt.index({"a.jsonl": "\n".join(map(json.dumps, records))})
    assert texts()["bad"] == texts()["sound"]


def test_sound_text_with_a_sign_stays_as_it_is(tt):
    tt.index(["A MAÇÃ É BOA\n«Ä» och Å» café\xa0»"])
    assert texts() == {"0.txt": "a maçã é boa ä och å café"}


def test_sound_lines_among_garbled_ones_stay(tt):
    tt.index([f"{garbled('Tür')}\nschön\n{garbled('müde')} und grün\n"])
    assert lines() == "tür:1 schön:2 müde:3 und:3 grün:3"


def test_fields_labels_and_lines_follow_the_mended_text(tt):
    rows = "1\tÖl\tÖl\tNOUN\t_\t_\t0\troot\t_\t_\n2\tfließt\tfließen\tVERB\t_\t_\t1\tdep\t_\t_\n"
    cues = "1\n00:00:01,000 --> 00:00:02,000\nüüüü\n\n2\n00:00:03,000 --> 00:00:04,000\na b\n"
    record = json.dumps({"text": "x", "town": garbled("Köln")})
    tt.index({"a.conllu": garbled(rows), "b.srt": garbled(cues), "c.jsonl": record})
    assert lines() == "öl:1 fließt:2 üüüü:3 a:7 b:7 x:1"
    assert tt.rows("kwic", "[lemma=fließen]")[0]["centre"] == "fließt"
    assert field("town") == [None, None, "Köln"]


def test_colour_codes_are_no_text(tt):
    log = "\x1b[1;32mThe\x1b[0m \x1b[1mb\x1b(B\x1b[muild \x1b[?25lfailed"
    tt.index([log])
    assert texts() == {"0.txt": "the build failed"}
    tt.index([log], "--clean", "none")
    assert "32mthe" in texts()["0.txt"]
