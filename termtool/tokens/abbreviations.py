"""The full stops that only close an abbreviation, and so end no sentence."""

from collections.abc import Iterable

import numpy as np

from termtool.base.arrays import Array

# Three kinds of abbreviation, of English, German, French and their neighbours. The first stand
# before a name or a noun, the second may close a sentence, and the third are words as well.
_TITLES = """Mr Mrs Ms Messrs Dr Prof Rev Hon St Mt Jr Sr Gen Col Maj Capt Lt Lieut Sgt Gov Sen Rep
    MM Mme Mlle Mgr Sra Srta Dra Sig Dott Hr Fr""".split()
_LEADING = """vs cf Cf viz ca approx incl esp resp Fig Figs Eq Eqs Vol Vols pp Suppl Abb Abt Anh Anm
    Bd Hg Hrsg Jg Kap Nr Ziff bzw bzgl vgl Vgl ggf evtl inkl sog bspw insb insbes einschl zzgl geb
    Mio Mrd Ste av apr éd trad boul pág pag""".split()
_CLOSING = """al etc ibid Ibid op cit ff ed eds trans repr spp sp Inc Ltd Co Corp Bros Dept Univ Ave
    usw Jh Jhd Aufl ebd Str Tsd env ecc""".split()
_BEFORE_NUMBERS = """p no nos fig figs eq eqs vol vols ch chap sec sect art para ref refs tab tabl
    ca c v t n nr abs ex op ed tel gest jan feb mar apr jun jul aug sep sept oct nov dec okt dez
    janv févr avr juil déc""".split()
# A German ordinal has a full stop, and is known by a word beside it: "im 2. Akt", "3. Oktober".
_BEFORE_ORDINALS = "im Im vom Vom zum Zum zur beim dem der Der".split()
_AFTER_ORDINALS = """Januar Februar März April Mai Juni Juli August September Oktober November
    Dezember Jahrhundert Jh""".split()
# After a title or an initial, these show that a sentence has ended all the same: "plan B. It".
_OPENERS = """A An The This That These There He She It We They I You His Her Its Their Our In On At
    As For After And But If When What""".split()
_FIRST_BYTES = np.array([(1 << 8 * n) - 1 for n in range(9)], np.uint64)  # masks, by their number
_LETTER_BYTES = np.array([bytes([byte]).isalpha() for byte in range(256)], np.int32)
_LETTER_BYTES[0xC3:0xE0], _LETTER_BYTES[0xE1] = 2, 3  # a letter's length, by its first byte


def code_of(text: str) -> int:
    """The first eight bytes as one number, so that an array can hold them."""
    return int.from_bytes(text.encode()[:8], "little")


def _codes(texts: Iterable[str]) -> Array:
    return np.array(sorted(map(code_of, texts)), np.uint64)


_ABBREVIATIONS = _codes([*_TITLES, *map(str.upper, _TITLES), *_LEADING, "FIG"])
_CLOSERS = _codes(_CLOSING)
_NUMBERED = _codes([*_BEFORE_NUMBERS, *map(str.title, _BEFORE_NUMBERS)])
_ORDINALS = _codes(map(str, range(1, 100)))
_ARTICLES = _codes(f"{word} " for word in _BEFORE_ORDINALS)
_DATES = _codes(word + gap for word in _AFTER_ORDINALS for gap in (" ", "\n", ", ", ". ", ".\n"))
_ANY_KIND = np.sort(np.concatenate([_ABBREVIATIONS, _CLOSERS, _NUMBERED]))
_CAPITALS = _codes(filter(str.isupper, map(chr, range(0x590))))  # from Latin to Armenian
_OPENINGS = _codes(word + gap for word in _OPENERS for gap in (" ", "\n", ", "))


def _codes_between(data: Array, starts: Array, ends: Array) -> Array:
    """The `code_of` of each stretch of the text, as far as its first eight bytes."""
    eights = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))  # one from every offset
    inside = np.minimum(starts, len(eights) - 1)
    codes: Array = eights[inside] >> (8 * (starts - inside)).astype(np.uint64)
    return codes & _FIRST_BYTES.take(ends - starts, mode="clip")


def _among(codes: Array, known: Array) -> Array:
    return np.asarray(known.take(known.searchsorted(codes), mode="clip") == codes)


def _is_dotted(data: Array, starts: Array) -> Array:
    """Which of these words open with a letter, a full stop and a letter, as U.S. does."""
    widths = _LETTER_BYTES[data[starts]]
    stops, seconds = (data.take(starts + widths + n, mode="clip") for n in (0, 1))
    return np.asarray((widths > 0) & (stops == ord(".")) & (_LETTER_BYTES[seconds] > 0))


def abbreviates(data: Array, dots: Array, starts: Array, following: Array) -> Array:
    """Which of these full stops only close an abbreviation, as in "Mr. J. Ford" or "Fig. 2"."""
    result = np.zeros(len(dots), bool)
    if not len(starts):
        return result
    data = data if len(data) >= 8 else np.pad(data, (0, 8))
    word_starts = starts.take(following - 1, mode="clip")
    words = _codes_between(data, word_starts, dots)
    dotted = _is_dotted(data, word_starts)
    # Most dots follow a word of three bytes or more that is in no list.
    chosen = np.flatnonzero(
        ((dots - word_starts <= 2) | dotted | _among(words, _ANY_KIND)) & (following > 0)
    )
    dots, following, word_starts, words = (a[chosen] for a in (dots, following, word_starts, words))
    before, next_starts = (starts.take(following + step, mode="clip") for step in (-2, 0))
    next_ends = np.where(
        following + 1 < len(starts), starts.take(following + 1, mode="clip"), len(data)
    )
    next_words = _codes_between(data, next_starts, next_ends)  # each with the gap after it

    def byte(offsets: Array) -> Array:
        return data.take(offsets, mode="clip")

    # "I" and a small letter are initials only beside another, as in "V. I. Lenin" and "z. B.".
    beside = (byte(before + 1) == ord(".")) & (following > 1) | (byte(next_starts + 1) == ord("."))
    is_small = words - np.uint64(ord("a")) < 26
    initial = _among(words, _CAPITALS) & ((words != ord("I")) | beside)
    initial |= is_small & (
        beside | (byte(word_starts - 1) == ord(".")) | (byte(dots + 1) == ord("-"))
    )
    initial |= (words == ord("d")) & (byte(word_starts - 1) == ord("-"))  # c.-à-d.
    initial |= (words == ord("p")) & (next_words & np.uint64(0xFFFFFF) == code_of("ex."))
    previous = _codes_between(data, before, word_starts)
    initial |= (words == code_of("ex")) & (previous == code_of("p. "))
    leads = (initial | dotted[chosen] | _among(words, _ABBREVIATIONS)) & ~_among(
        next_words, _OPENINGS
    )

    capital = _among(next_words & np.uint64(0xFF), _CAPITALS)
    capital |= _among(next_words & np.uint64(0xFFFF), _CAPITALS)
    number = byte(next_starts) - np.uint8(ord("0")) < 10
    goes_on = (_among(words, _CLOSERS) & ~capital) | (_among(words, _NUMBERED) & number)
    ordinal = _among(words, _ORDINALS) & (_among(previous, _ARTICLES) | _among(next_words, _DATES))
    result[chosen] = leads | goes_on | ordinal
    return result
