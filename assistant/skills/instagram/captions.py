"""What English captions are about, and what kind of post they suggest."""

import re
from itertools import pairwise

# The first that fits is the post's theme.
_THEMES = {
    "promotion": r"sale|discount|giveaway|\d+% off|shop now|order now|pre-?order|promo code",
    "projects and ideas": r"projects?|ideas?|inspiration",
    "how-to": r"how (to|you can|i)|tutorial|step by step|guide|recipe|diy|learn (how|the|to)",
    "lists and resources": r"here are|top \d+|\d+ (best|ways|tips|things|reasons)|resources|tips",
    "explainer": r"what (is|are)|(is|are) (an?|one of|used)|means|difference|explained|why",
    "personal story": r"i|my|we|our|behind the scenes",
}
_COMMON = frozenset(
    """
    about after again all also always and any are back based because been before being best
    between bio both but can could day did does don each even every few find first follow for from
    get going good got great had has have help helps her here him his how important into its just
    know learn let like link look looking made make many may more most much must need new next not
    now off once one only other our out over own post really same see she should some such take
    than that the their them then there these they thing things this those through today too top
    try use used using very want was way well were what when where which while who why will with
    without work would you your
    """.split()
)


def theme(caption: str) -> str:
    text = caption.lower()
    fitting = (name for name, words in _THEMES.items() if re.search(rf"\b({words})\b", text))
    return next(fitting, "other")


def topics(caption: str) -> set[str]:
    """The caption's telling words, alone and in pairs."""
    text = re.sub(r"https?://\S+|[#@]\w+", ".", caption.casefold())
    tokens = re.findall(r"\w+|[^\w\s]", text)
    words = set(filter(_is_telling, tokens))
    return words | {f"{a} {b}" for a, b in pairwise(tokens) if {a, b} <= words}


def _is_telling(token: str) -> bool:
    return len(token) > 2 and token.isalpha() and token not in _COMMON
