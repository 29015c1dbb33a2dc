"""The items of a checklist: "milk, eggs and bread" is three, and "mac and cheese" is one."""

import re
from collections.abc import Iterator
from itertools import pairwise

from assistant.language.dates.finder import mask_quotes

MOST_ITEMS = 50

# Things whose own name has an "and".
_PAIRS = """
    mac+cheese macaroni+cheese fish+chips half+half salt+vinegar cheese+onion cream+onion
    cream+chive cream+chives sweet+sour hot+sour butter+jelly pb+j pb+jelly pork+beans
    cookies+cream peaches+cream fruit+nut rum+raisin gin+tonic oats+honey black+white
    steak+kidney chicken+mushroom leek+potato tomato+basil garlic+herb carrot+coriander
    lemon+ginger lemon+lime honey+mustard surf+turf ben+jerry ben+jerrys head+shoulders arm+hammer
    m+m m+ms cold+flu pen+paper bucket+spade dustpan+brush needle+thread nuts+bolts
""".split()
# Things that are asked for in one word. A run of them that was typed with no commas is a list.
_STAPLES = frozenset(
    """
    apples avocados bacon bagels bananas batteries beans beef beer berries bread broccoli butter
    carrots celery cereal cheese chicken chips coffee cookies crackers cream cucumbers detergent
    diapers eggs fish flour garlic grapes ham honey jam juice ketchup lemons lettuce limes mayo
    milk mushrooms mustard nappies napkins oats oil onions oranges pasta pears peas pepper peppers
    potatoes rice salmon salt sausages shampoo soap spinach strawberries sugar tea tissues tomatoes
    toothpaste tortillas tuna wine wipes yoghurt yogurt
    """.split()
)
# Two of those that make one thing.
_COMPOUNDS = frozenset(
    """
    bread+flour butter+beans butter+chicken butter+cookies butter+lettuce cheese+bread
    cheese+crackers cheese+bagels chicken+sausages beef+sausages coffee+beans coffee+cream
    cream+cheese cream+crackers flour+tortillas garlic+bread garlic+butter garlic+salt garlic+mayo
    garlic+oil honey+ham honey+mustard milk+bread milk+tea rice+crackers rice+flour rice+milk
    rice+wine rice+pasta rice+cereal fish+oil tuna+fish tuna+mayo sugar+cookies sugar+peas
    spinach+tortillas spinach+pasta beef+tomatoes beer+bread carrot+juice celery+salt celery+juice
    """.split()
)

_COMMA = re.compile(r"\s*[,;]\s+(?:(?:and|plus|also|&) )?|(?<=[^\W\d]),(?=\w)", re.IGNORECASE)
_AND = re.compile(r"(?<=\S) (?:and|plus|&|\+) (?=\S)", re.IGNORECASE)
_SOME = re.compile(r"^(some more|some|more) (?=\S)", re.IGNORECASE)


def read_items(text: str) -> list[str]:
    """As they were typed. What stands in quotes is never cut."""
    text = text.strip(" .,!")
    parts = _cut(text, list(_COMMA.finditer(mask_quotes(text))))
    if re.search(r"(?i), (and|&) ", mask_quotes(text)):  # each item has a comma after it
        items = parts
    else:
        items = [item for part in parts for item in _cut(part, list(_joints(part)))]
    if len(parts) == 1:
        items = [word for item in items for word in _apart(item, among_others=len(items) > 1)]
    return [_SOME.sub("", item) for item in items if item]


def are_staples(items: list[str]) -> bool:
    return all(item.lower().rpartition(" ")[2] in _STAPLES for item in items)


def _joints(part: str) -> Iterator[re.Match[str]]:
    for joint in _AND.finditer(mask_quotes(part)):
        before, after = part[: joint.start()].split()[-1], part[joint.end() :].split()[0]
        pair = f"{before}+{after}".lower().replace("'", "").replace("’", "")
        is_title = before.istitle() and after.istitle() and not are_staples([after])
        if pair not in _PAIRS and not is_title:  # "Pride and Prejudice"
            yield joint


def _apart(item: str, *, among_others: bool) -> list[str]:
    """ "Milk eggs", as in "milk eggs and bread"."""
    words = item.split()
    if len(words) < (2 if among_others else 3) or not are_staples(words):
        return [item]
    items = words[:1]
    for before, word in pairwise(words):
        if f"{before}+{word}".lower() in _COMPOUNDS:
            items[-1] += f" {word}"
        else:
            items.append(word)
    return items


def _cut(text: str, cuts: list[re.Match[str]]) -> list[str]:
    starts = [0, *(cut.end() for cut in cuts)]
    ends = [*(cut.start() for cut in cuts), len(text)]
    return [text[start:end].strip() for start, end in zip(starts, ends, strict=True)]
