"""What counts as the same word, in any script. Names and the search index both go by this."""

import re
import unicodedata

# Marks that people leave out when they type: accents, and Hebrew and Arabic vowel points. The vowel
# signs of Indic scripts and Thai are letters like any other, and so are й, ў and ї.
_OPTIONAL_MARKS = (
    "(?!(?<=[\u0438\u0443])\u0306|(?<=\u0456)\u0308)"
    "[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\ufe0f]"
)
# Letters that Unicode does not take apart into a base and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff"  # Thai to Khmer, and CJK
_SIGN_OF_A_LETTER = "\u0900-\u0963\u0966-\u0dff\u0f71-\u0fbc"  # \w lacks Indic and Tibetan ones
_ASCII_WORD = re.compile(r"[a-z0-9]+[+#]*")
_WORD = rf"[{_UNSPACED}]+|(?:[^\W_{_UNSPACED}]|[{_SIGN_OF_A_LETTER}])+[+#]*|[^\w\x00-\u2bff]"


def folded(text: str) -> str:
    """Text without case or accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text).casefold()
    bare = re.sub(_OPTIONAL_MARKS, "", letters).translate(_PLAIN_LETTERS)
    return unicodedata.normalize("NFC", bare)


def words_of(text: str) -> list[str]:
    """The folded words of a text. "C++" and "C#" keep their signs, and an emoji is a word."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return re.findall(_WORD, folded(text))


def is_unspaced(word: str) -> bool:
    """Whether the word is in a script that puts no spaces between words."""
    return not word.isascii() and bool(re.match(f"[{_UNSPACED}]", word))


def indexed(text: str) -> str:
    """Text as the search index takes it. In a script without spaces, each letter is a word."""
    if text.isascii():
        return text
    return re.sub(f"[{_UNSPACED}]", r" \g<0> ", folded(text))
