"""One question becomes a dated brief: Wikipedia, the key term's definition and any arithmetic."""

import re
from collections.abc import Callable
from datetime import datetime
from functools import partial

from assistant.deadlines import side_by_side
from assistant.errors import UserError
from assistant.language.dates import find_dates
from assistant.language.slots import SHOW, as_typed
from assistant.skills import wikimedia
from assistant.skills.calculator import calculate
from assistant.skills.fetching import DEADLINE, Missing
from assistant.skills.quoting import quoted
from assistant.text import clip, one_line
from assistant.toolkit import Context, Filling, Text, Unsure, tool

PAGES = 3
EXTRACT_LENGTH = 650
MAX_QUERY = 300  # Wikipedia's search takes no more

_QUESTION = r"(what|who|how|why|where|when)('s| (is|are|was|were|does|do|did))?|tell me about"


def _query(text: str, context: Context) -> Filling:
    """A subject, unlike a thing to do ("research my trip by Friday") or a second request."""
    if re.search(r"(?i)\b(and|then|[.;]) ?(add|remind|create|make|put|save|if)\b|\. ", text):
        return None
    if re.search(r"(?i)\b(my|our|it|that|this|tasks?)\b", text):
        return None
    query = as_typed(text, context)
    if find_dates(query, context.now):
        return Unsure(query)
    return query


@tool(
    "(research|wikipedia|wiki) [about|on] <query>",
    "do [some] research (on|about|into) <query>",
    f"({SHOW}|write [me]|make [me]) a (research (brief|report|summary)|brief) (on|about) <query>",
    "(look up|search [for]|find) <query> (on|in) wikipedia",
    "(search wikipedia for|what does wikipedia say about) <query>",
    examples=("research the Roman Empire",),
    readers={"query": _query},
    cues="research|wiki|look up|find out|(learn|read up|tell me) (about|on)",
    sends=("query",),
)
def research(query: str, now: datetime) -> Text:
    """A brief on a topic, from Wikipedia, with links."""
    from assistant.skills.calculator.arithmetic import find_sum

    query = clip(one_line(query), MAX_QUERY)
    expression = find_sum(query)
    subject = query
    if expression:
        subject = query.replace(expression, " ")
    outcomes = {}
    if topic := _topic(subject):
        outcomes = _look_up(topic)
    if expression:
        outcomes |= side_by_side({"Arithmetic": lambda: calculate(expression).text}, DEADLINE)
    found = [part for part in outcomes.values() if isinstance(part, str) and part]
    gaps = [f"{name}: {part}" for name, part in outcomes.items() if isinstance(part, UserError)]
    if not found:
        raise UserError(" ".join(gaps) or 'Name a subject, as in "research the Roman Empire".')
    heading = f"Research brief: {query}\n{now.day} {now:%B %Y}"
    blocks = [heading, *found]
    if gaps:
        blocks.append("\n".join(["Missing from this brief", *gaps]))
    return quoted("\n\n".join(blocks), f'Showed a brief on "{clip(query, 60)}".')


def _topic(question: str) -> str:
    """What a question is about: search ranks pages by every word that it is given."""
    edge = rf"({_QUESTION}|and|also|calculate|define|the|an?|[\s,.;:?!])"
    words = re.sub(rf"(?i)^({edge}(?!\w)|\W)+", "", one_line(question)).strip(" ,.;:?!")
    while (shorter := re.sub(rf"(?i)[ ,.;:?!]+{edge}$", "", words)) != words:
        words = shorter
    return words


def _look_up(topic: str) -> dict[str, str | UserError]:
    """Each part's text or error, by the part's name."""
    jobs: dict[str, Callable[[], str]] = {}
    failed: dict[str, str | UserError] = {}
    try:
        pages = wikimedia.search(topic, PAGES + 1)  # one may be only a list of other pages
        if not pages:
            raise Missing("No page matches. Try other words.")
    except UserError as error:
        pages, failed = [], {"Wikipedia": error}
    term = _key_term(topic, pages)
    jobs["Definition"] = lambda: f"Definition: {wikimedia.define(term, senses=1)}"
    for number, page in enumerate(pages, 1):
        jobs[f"Wikipedia page {number}"] = partial(wikimedia.extract, page, EXTRACT_LENGTH)
    outcomes = side_by_side(jobs, DEADLINE)
    definition = outcomes.pop("Definition")
    extracts = [part for part in outcomes.values() if isinstance(part, str) and part][:PAGES]
    if len(extracts) < PAGES:
        failed |= {name: part for name, part in outcomes.items() if isinstance(part, UserError)}
    if extracts:
        extracts.append(f"Extracts from Wikipedia ({wikimedia.LICENCE}).")
    return {"Extracts": "\n\n".join(extracts), "Definition": definition} | failed


def _key_term(topic: str, pages: list[wikimedia.Page]) -> str:
    """What to define: a short topic itself, or else the best page's title or the longest word."""
    words = topic.split()
    if len(words) <= 2:
        return topic
    if pages:
        return pages[0].title.partition(" (")[0]
    return max(words, key=len)
