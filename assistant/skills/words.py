"""What a word means."""

import re

from assistant.errors import UserError
from assistant.language.dates import find_dates
from assistant.language.sentences import plain
from assistant.skills import wikimedia
from assistant.skills.question_openings import ASK, TELL_ME
from assistant.skills.quoting import quoted
from assistant.text import clip, one_line, unquote
from assistant.toolkit import Context, Filling, Text, Unsure, tool

# These point at something in the conversation, or go on to another request.
_NOT_IN_TERMS = frozenset(
    "it that this these those they he she you your i me my our his her their the and or if in for "
    "task tasks all".split()
)
_BIG_QUESTIONS = frozenset(("life", "existence", "everything"))

_WORD = "[the] (word|term|phrase|expression)"
_TERM = f"({_WORD} <word:named>|[a|an] <word:term>)"


def _named(text: str, context: Context) -> str | None:
    """What follows "the word", which may be any word at all."""
    term = text.rstrip(".?!,").strip("\"'“”‘’")
    if re.fullmatch(r"[^\W\d][\w'’-]*( [\w'’-]+){0,3}", term):
        return term
    return None


def _term(text: str, context: Context) -> str | None:
    term = _named(text, context)
    if term is None or text[0] in "\"'“‘":
        return term
    if _NOT_IN_TERMS & set(map(plain, term.split())):
        return None
    return term


def _subject(text: str, context: Context) -> str | None:
    """Who asks for the meaning of life does not want a dictionary."""
    if _BIG_QUESTIONS & set(map(plain, text.split())):
        return None
    return _term(text, context)


def _defined(text: str, context: Context) -> Filling:
    """After a bare "define", several words may be a thing to do: "define project scope"."""
    term = _term(text, context)
    if term is None or " " not in term or text[0] in "\"'“‘":
        return term
    if find_dates(term, context.now):
        return None
    return Unsure(term)


@tool(
    f"define ({_WORD} <word:named>|<word:defined>) [for me]",
    f"{TELL_ME} what (does|do|is) {_TERM} mean",
    f"{TELL_ME} what {_TERM} means",
    f"{_TERM} means what",
    f"{TELL_ME} what is meant by {_TERM}",
    f"[{ASK}] [the|a] [dictionary] definition (of|for) {_TERM}",
    f"[{ASK}] [the] meaning of ({_WORD} <word:named>|[a|an] <word:subject>)",
    f"look up ({_WORD} <word:named>|{_TERM} (in|on) [the|a] (dictionary|wiktionary))",
    examples=("define serendipity",),
    readers={"named": _named, "term": _term, "subject": _subject, "defined": _defined},
    cues=r"defin(e|ition)|meaning|dictionary|the word\b|what (does|do) .{1,40} mean",
    sends=("word",),
)
def word_lookup(word: str) -> Text:
    """Define a word or phrase."""
    word = unquote(one_line(word))
    if not any(map(str.isalnum, word)):
        raise UserError('Name a word, as in "define serendipity".')
    return quoted(wikimedia.define(word, senses=3), f'Showed what "{clip(word, 60)}" means.')
