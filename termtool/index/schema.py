"""The members of index.npz. No other module spells their names. See docs/reference/formats.md."""

import re
from typing import Literal

WORD = "word"  # the layer that every index has
LEMMA = "lemma"  # its terms are normalised as words are; those of any other layer are tags
NO_TAG = "_"  # the term of a token that its file leaves untagged
GAP = -1  # stands in a layer's tokens for an erased token

# What a member has an item for. An erased index copies a member of the "corpus", keeps the
# selected part of one that goes by "document" or by "position", and works out the rest anew.
Axis = Literal["corpus", "document", "position"] | None
_AXES: dict[str, Axis] = {}


def _member(name: str, axis: Axis = None) -> str:
    _AXES[name] = axis
    return name


def axis_of(name: str) -> Axis:
    """The axis of any member of a file, be it of one field or of one layer."""
    return _AXES.get(re.sub(r"\d+", "{}", re.sub(r"^layer_\d+_", "", name)))


def of_layer(member: str, layer: int) -> str:
    """A layer's own member. Layer 0 is the words, whose members have no prefix."""
    return f"layer_{layer}_{member}" if layer else member


# Files and documents.
FILE_LABELS = _member("file_labels", "corpus")
FILE_HOLDS_RECORDS = _member("file_holds_records", "corpus")
SOURCE_FINGERPRINTS = _member("source_fingerprints", "corpus")
# Only if a file was skipped: the names, and the reason for each.
SKIPPED_LABELS = _member("skipped_labels", "corpus")
SKIPPED_REASONS = _member("skipped_reasons", "corpus")
DOC_LABELS = _member("doc_labels")
DOC_STARTS = _member("doc_starts")
DOC_FILES = _member("doc_files", "document")
DOC_LINES = _member("doc_lines", "document")

# Metadata. The braces stand for a field's number.
FIELD_LABELS = _member("field_labels", "corpus")
FIELD_VALUES = _member("field_{}_labels", "corpus")
FIELD_CODES = _member("field_{}_codes", "document")

# The text, and where each token stands in it.
TEXT = _member("text")
TEXT_STARTS = _member("text_starts")
NEWLINES = _member("newlines")
OFFSETS = _member("offsets", "position")
LENGTHS = _member("lengths", "position")
BREAKS = _member("breaks", "position")
# Only if some text's line ends are not its file's: each token's line, or 0 to go by the text.
TOKEN_LINES = _member("token_lines", "position")
# Only if some text was parsed: how far ahead each token's head is, or 0 if it has none.
HEADS = _member("heads", "position")

# The names of the layers after the first, if there are any, and then what each layer has.
LAYER_LABELS = _member("layer_labels", "corpus")
TERM_LABELS = _member("term_labels", "corpus")
TOKENS = _member("tokens")
POSTINGS = _member("postings")
TERM_STARTS = _member("term_starts")
TERM_DOCS = _member("term_docs")
TERM_CAPITALS = _member("term_capitals")
DOC_NORMS = _member("doc_norms")
# Only if the words show it: the name of their language, as one label, and its stop list.
LANGUAGE = _member("language", "corpus")
STOP_LIST = _member("stop_list", "corpus")

# Only in an erased index.
KEPT_STARTS = _member("kept_starts")
KEPT_ENDS = _member("kept_ends")
DOC_KEPT = _member("doc_kept")
