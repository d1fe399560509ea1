"""Lists of function words, by language.

Twelve languages have the short lists of the package bm25s, which mostly go back to Snowball's.
The others have those of stopwordsiso. These are longer and may hold a few content words, as its
English list holds "world" and "work", so they serve only where there is no short one.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import filterfalse
from typing import TYPE_CHECKING

from termtool.base.messages import warn
from termtool.tokens.languages import TABLE, choose_language

if TYPE_CHECKING:
    from termtool.tokens.rule import Tokenizer

LANGUAGES = [name for name, row in TABLE.items() if row.stop_source]
# The lists were made for tokenizers that cut at every apostrophe. These are the same words as
# our rules find them: "i'll" is one token, and --tokenizer elision gives "l'".
_PRONOUNS = "i you he she it we they that there who what".split()
_WITH_APOSTROPHES = {
    "english": "i'm can't n't 's 'm 're 've 'll 'd "
    + " ".join(f"{who}'{verb}" for who in _PRONOUNS for verb in ("s", "d", "ll", "ve", "re")),
    "breton": "n'eo n'eus",
    "catalan": "d' l' m' n' s' t'",
    "french": "c' d' j' l' m' n' qu' s' t'",
    "italian": "all' c' coll' d' dall' dell' l' nell' sull' un'",
}
# These lists lack some of their language's commonest function words. The published Urdu list is
# mostly garbled, and the Kurdish one has only Sorani's script.
_MISSING = {
    "afrikaans": "deur hierdie kon moet of om ook tot word",
    "armenian": "այլև բայց եթե երբ թե ինչ չէ չի",
    "basque": "ala bada baina den diren duen ezin",
    "esperanto": "el esti estis kiel kun per pri",
    "estonian": "ehk kes ka kuid mitte nagu ning ole sest tema veel või",
    "french": "a cet cette comme",
    "hebrew": "ב ה הזה ו יותר כ ל מ ש שלא",
    "irish": "á ann atá bhfuil bhí níl seo sin tá",
    "kurdish": "a bi bo de di e ev ew ez ji jî ku li ne re û ya ye yê yên",
    "latin": "cui eius enim eo eum esse id iam nam ne pro quid se sit",
    "latvian": "es kad kas ko man nav tas to tu viņa viņš",
    "lithuanian": "buvo būti jau jo to yra",
    "malay": "aku anda awak dah dia kau nak tak tapi",
    "marathi": "किंवा तो मध्ये",
    "romanian": "așa",
    "russian": "это",
    "slovene": "še",
    "tagalog": "lang mo naman pag rin si upang",
    "turkish": "bir olan olarak sonra var yok",
    "ukrainian": """а аби або би бо буде в вже ж же за зі і їй їм й його йому к лише мене мені ми
        між на над нас не неї ним них ні нього о ось після по при себе собі там тебе ті тільки то
        тобі того той тому тут у ця ці цього через ще щоб я яка яке які якщо""",
    "urdu": """آپ اب اپنا اپنی اپنے اس اسے اگر ان انہوں انہیں بعد بھی بہت پھر تم تھا تھیں جا جب جس
        جن جو رہا ساتھ سب سے کا کر کرنے کسی کو کہ کیا گا گیا لیکن لیے مجھے مگر میرا میں نہ نہیں نے
        وہ ہم ہو ہوا ہوں ہی یا یہ""",
}
_ACUTES = dict(zip("αεηιουω", "άέήίόύώ", strict=True))
_BALTIC = str.maketrans("àèæëáðøûþ", "ąčęėįšųūž")
_OTHER_LETTERS = {
    "romanian": str.maketrans("şţ", "șț"),  # listed with cedillas, which old fonts had for commas
    **dict.fromkeys(("persian", "urdu"), str.maketrans("یک", "يك")),  # as on Arabic keyboards
}
_FAILING_SHARE, _FEWEST_TOKENS = 0.08, 500  # a list of the right language takes 20 to 55%
_LEAST_SHARE = 0.2  # of the tokens, that a language's list must cover
_LEAST_WORDS = 3  # of that list, for one may be chance: "dog" is a function word in Danish


def language_name(language: str) -> str:
    remedy = ", or give a list of your own with --stop-file"
    return choose_language(language, LANGUAGES, "there is no stop list", remedy)


def stop_list(language: str) -> list[str]:
    """The function words of a language, given by its name or ISO code: sorted, in lower case."""
    name = language_name(language)
    if (source := TABLE[name].stop_source) == "short":
        from bm25s import stopwords  # it loads scipy, so an index keeps a copy of its list

        published = getattr(
            stopwords, f"STOPWORDS_{'EN_PLUS' if name == 'english' else name.upper()}"
        )
    else:
        import stopwordsiso

        published = stopwordsiso.stopwords(source)
    # Each part of a phrase or of a compound would become a stop word too, so those are left out.
    words = set(map(str.lower, filterfalse(re.compile(r"[\s\d.,/_∆-]").search, published)))
    words -= {word.removesuffix("'t") for word in words if word.endswith("n't")}  # won, haven
    words.update(_WITH_APOSTROPHES.get(name, "").split(), _MISSING.get(name, "").split())
    return sorted(set(_spellings(words, name)))


def _spellings(words: set[str], language: str) -> Iterable[str]:
    """The listed words as texts spell them."""
    if language == "greek":  # listed without accents, so each vowel is given one in turn
        bare = (word for word in words if re.fullmatch("[α-ω]+", word))
        vowels = ((word, at) for word in bare for at in range(len(word)) if word[at] in _ACUTES)
        return [*words, *(word[:at] + _ACUTES[word[at]] + word[at + 1 :] for word, at in vowels)]
    if language == "lithuanian":  # listed in Windows-1257 that was read as Windows-1252
        return [word.translate(_BALTIC) for word in words]
    if letters := _OTHER_LETTERS.get(language):
        return [*words, *(word.translate(letters) for word in words)]
    return words


def is_phrase(word: str, tokenizer: "Tokenizer") -> bool:
    """Whether it is a Chinese or Japanese word that this index has as several tokens.

    Its parts are no stop words: 一方面 is "on the one hand", but 面 is a face.
    """
    return "\u3040" <= word[:1] <= "\u9fff" and len(tokenizer.terms(word)) > 1


def check_coverage(languages: Sequence[str], stopped: int, tokens: int) -> None:
    """Warn if the lists take too few of a corpus's tokens to have caught its function words."""
    if languages and tokens >= _FEWEST_TOKENS and stopped < _FAILING_SHARE * tokens:
        warn(
            f"--stop-list {','.join(languages)} drops only {stopped / tokens:.1%} of the tokens, "
            "where function words are 20% or more; if the texts are in another language, script "
            "or spelling, name their language, or give your own words with --stop-file"
        )


def guess_language(terms_and_counts: Mapping[str, int] | Iterable[tuple[str, int]]) -> str | None:
    """The language whose list covers the largest share of the tokens, if that share is telling."""
    counts = dict(terms_and_counts)
    covered = {name: [counts[word] for word in counts.keys() & _as_set(name)] for name in LANGUAGES}
    best = max(covered, key=lambda name: sum(covered[name]))
    is_telling = sum(covered[best]) > _LEAST_SHARE * sum(counts.values())
    return best if is_telling and len(covered[best]) >= _LEAST_WORDS else None


@lru_cache
def _as_set(language: str) -> frozenset[str]:
    return frozenset(stop_list(language))
