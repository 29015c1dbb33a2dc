"""A sum as people type it becomes numbers and symbols."""

import re
from decimal import Decimal

from assistant.errors import UserError
from assistant.language.dates.words import CARDINALS, ORDINALS
from assistant.skills.calculator.operations import CONSTANTS, FUNCTIONS, LIST_FUNCTIONS
from assistant.text import clip

Token = Decimal | str

MAX_LENGTH = 500

_SYMBOLS = frozenset("+ - * / // ^ % ! ( ) , of off mod and degrees".split())
_SPELLINGS = {
    "+": "plus|added to",
    "-": "minus|take away|negative|−|–",
    "*": "times|multiplied by|x|×|·",
    "/": "divided by|over|÷",
    "^": "**|to the power of|to the power|raised to the power of|raised to",
    "^ 2": "squared|²",
    "^ 3": "cubed|³",
    "%": "percent|per cent",
    "mod": "modulo",
    "of": "tip on|tax on",
    "(": "[",
    ")": "]",
    "degrees": "degree|deg|°",
    "sqrt": "square root|√",
    "cbrt": "cube root",
    "abs": "absolute value",
    "ln": "natural log|natural logarithm",
    "log": "logarithm",
    "sin": "sine",
    "cos": "cosine",
    "tan": "tangent",
    "min": "minimum",
    "max": "maximum",
    "average": "mean|avg",
    "pi": "π",
    "": "the|a|an|$|€|£|dollars|euros|radians",
}
_MEANINGS = {way: symbols for symbols, ways in _SPELLINGS.items() for way in ways.split("|")}
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
# Sentences that put the operation first, or the numbers in the other order.
_ORDERS = {
    r"^multiply (.+?) (?:by|and|with) (.+)": r"(\1) * (\2)",
    r"^divide (.+?) by (.+)": r"(\1) / (\2)",
    r"^subtract (.+?) from (.+)": r"(\2) - (\1)",
    r"^add (?:up )?(.+?) (?:and|to) (.+)": r"(\1) + (\2)",
    r"^how many times (?:does|can|will) (.+?) go into (.+)": r"(\2) / (\1)",
    r"^round (.+?) to (\w+) (?:decimal places?|decimals?|places?)$": r"round(\1, \2)",
    r"\b(?:raised )?to the (\d+)(?:st|nd|rd|th)(?: power)?": r"^ \1",
    r"\b(?:raised )?to the ([a-z]+) power": r"^ \1",
    r"(hundred|thousand) and (?=[a-z])": r"\1 ",
    r"\bmath\.": "",
}
_PIECE = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?|log10|log2|[a-z]+|\*\*|//|\S")


class NotArithmetic(UserError):
    """Text that is no sum, unlike a sum that has no answer."""

    def __init__(self, reason: str) -> None:
        super().__init__(f'I can\'t read that sum: {reason}. Try "15% of 847 + sqrt(144)".')


def tokenize(text: str) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise NotArithmetic(f"it has more than {MAX_LENGTH} characters")
    text = _without_thousands_commas(" ".join(text.lower().split()).rstrip("?.=, "))
    for order, plainly in _ORDERS.items():
        text = re.sub(order, plainly, text)
    pieces = _PIECE.findall(re.sub(r"(?<=[a-z]ty)-(?=[a-z])", " ", text))
    return _numbered(_respelled(pieces))


def looks_like_a_label(text: str) -> bool:
    """Such as "1914-1918", "9/11" and "24x7"."""
    return bool(re.fullmatch(r"((the|an?) )?\(?\d[\d/x–-]*[)!]?", text.lower()))


def _without_thousands_commas(text: str) -> str:
    listing = rf"({'|'.join(LIST_FUNCTIONS)}) ?\(([^()]|\([^()]*\))*"
    text = re.sub(listing, lambda call: _with_spaced_commas(call[0]), text)
    grouped = r"(?<![\d.])\d{1,3}(,\d{3})+(?!\d)"
    return re.sub(grouped, lambda number: number[0].replace(",", ""), text)


def _with_spaced_commas(call: str) -> str:
    """ "max(1,200)" has two numbers, and so has "max(1,200, 900)"."""
    if ", " in call:
        return call
    return call.replace(",", ", ")


def _respelled(pieces: list[str]) -> list[str]:
    words: list[str] = []
    while pieces:
        size = next((n for n in range(5, 0, -1) if " ".join(pieces[:n]) in _MEANINGS), 1)
        phrase, pieces = " ".join(pieces[:size]), pieces[size:]
        words += _MEANINGS.get(phrase, phrase).split()
    return words


def _numbered(words: list[str]) -> list[Token]:
    tokens: list[Token] = []
    for before, word in zip(["", *words], words, strict=False):
        if word in _SYMBOLS or word in FUNCTIONS or word in CONSTANTS:
            tokens.append(word)
        elif re.match(r"\.?[0-9]", word):
            tokens.append(Decimal(word))
        elif before == "^" and word in ORDINALS:
            tokens.append(Decimal(ORDINALS[word]))
        elif tokens and isinstance(so_far := tokens[-1], Decimal):
            tokens[-1] = _spelled(so_far, word)
        else:
            tokens.append(_spelled(Decimal(0), word))
    return tokens


def _has_room_for(number: int, so_far: Decimal) -> bool:
    """ "Twenty" can go on with "one", and "two hundred" with "twelve", but "five" with neither."""
    if number < 10:
        return so_far % 10 == 0
    return so_far % 100 == 0


def _spelled(so_far: Decimal, word: str) -> Decimal:
    """A number in words, taken one word further."""
    if word == "zero" and not so_far:
        return so_far
    if word in CARDINALS and _has_room_for(CARDINALS[word], so_far):
        return so_far + Decimal(CARDINALS[word])
    if word in _SCALES:
        # It multiplies only what is smaller than itself: "two thousand five hundred".
        smaller = so_far % _SCALES[word] or so_far
        return so_far - smaller + (smaller or 1) * _SCALES[word]
    if parts := _PARTS.get(word.removesuffix("s")):
        return (so_far or Decimal(1)) / parts
    raise NotArithmetic(f'"{clip(word, 20)}" does not fit')
