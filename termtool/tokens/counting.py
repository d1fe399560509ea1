"""How many tokens a text has, and how many it has lost to a rule that blanks a part of it."""

from termtool.tokens.cleaning import with_soft_hyphens_joined
from termtool.tokens.regexes import matches
from termtool.tokens.rule import Tokenizer

_BLOCK_BYTES = 1 << 20
_SHORT_BYTES = 400  # so short a text is counted whole sooner than numpy finds what has changed


def token_count(text: str, tokenizer: Tokenizer) -> int:
    """By the token rule alone, without --clean."""
    if pattern := tokenizer.token_pattern:
        return sum(bool(match[0]) for match in matches(pattern, text, "the text that is left out"))
    text = with_soft_hyphens_joined(text) if tokenizer.finds_words else text
    return len(tokenizer.rule(text).findall(text))


def tokens_lost(before: bytes, after: bytes, tokenizer: Tokenizer) -> int:
    """How many fewer tokens `after` has than `before`, which is as long. Both are UTF-8."""
    if tokenizer.token_pattern or len(before) < _SHORT_BYTES:  # its tokens may hold spaces
        pairs = [(before, after)]
    else:
        pairs = _changed_words(before, after)
    return sum(
        token_count(old.decode(), tokenizer) - token_count(new.decode(), tokenizer)
        for old, new in pairs
    )


def _changed_words(before: bytes, after: bytes) -> list[tuple[bytes, bytes]]:
    """What differs, as far as the spaces that both texts have, in one pair for each block.

    'see www.a.org now' and 'see           now' give ' www.a.org' and as many spaces.
    """
    import numpy as np

    pairs, start = [], 0
    while start < len(before):
        end = before.find(b" ", start + _BLOCK_BYTES)
        while end > 0 and after[end] != ord(" "):
            end = before.find(b" ", end + 1)
        end = len(before) if end < 0 else end
        old, new = (np.frombuffer(text, np.uint8)[start:end] for text in (before, after))
        same = old == new
        words = np.cumsum(same & ((old == ord(" ")) | (old == ord("\n"))), dtype=np.int32)
        changed = np.zeros(words[-1] + 1, bool)
        changed[words[~same]] = True
        kept = changed[words]
        pairs.append((old[kept].tobytes(), new[kept].tobytes()))
        start = end
    return pairs
