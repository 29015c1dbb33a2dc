"""One slip of the finger in a command word: "complte 8", "whats on my lsit"."""

import re
from collections.abc import Callable, Iterator

from assistant.language import verbs
from assistant.language.learned.model import shipped

_COMMANDS = """add remind reminder reminders complete completed finish finished done delete remove
    cancel cancelled move push reschedule postpone rename change mark snooze skip undo redo reopen
    restore list show what whats tasks task today overdue upcoming priority urgent search find
    briefing review help thanks projects plan overbooked running week please""".split()
# Words of their own that are one slip away from a command. They mean what they say.
_REAL_WORDS = frozenset(
    """ads ado aid and rebind remand reminds rewind remainder reminded compete competed completes
    finishes dine doe dole dome don dope dose dote dove doze drone dune deleted deletes deplete
    remote removed remover removes cancels cancer canceled mode mole mope more moved mover moves
    movie plush posh pushy rescheduled postponed renamed chance changed changes charge mar mare
    marks mars mart mask snoozed ship sip ski skid skim skimp skin skips skis skit slip snip unto
    red reds restored last lest lift lint lisp lists lit lost lust shed shoe shoo shop shot shown
    shows slow snow sow stow wheat tacks talks tanks tack talk tank toddy starch fend fiend fin
    finds fine fined fins fond fund reviews heap held hell helm helps hemp thank thinks project
    protects dont pan plain plane plank plans plant plat play plaza ruining weak wee weed weeks
    weep pleas pleased pleases""".split()
)
_KEYBOARD = "qwertyuiop asdfghjkl zxcvbnm"
_LONG_WORD = 8  # letters, with which few words are one edit apart
_MOST_WORDS = 12  # a command word comes early


def corrections(text: str, is_known: Callable[[str], bool]) -> Iterator[str]:
    """The text with one word put right, for each word that is one edit from a command.

    `is_known` says which words are right as they are, such as those in a task's title.
    """
    words = text.split(" ")
    for at, typed in enumerate(words[:_MOST_WORDS]):
        core = typed.rstrip(".,:;!?")
        word = core.lower().replace("'", "").replace("’", "")
        if len(word) < 2 or word in _REAL_WORDS or word in _COMMANDS:
            continue
        near = [command for command in _COMMANDS if _one_edit_apart(word, command)]
        near = near or _cut_short(word) or _slips(word)
        if near and not is_known(word):
            for command in near:
                yield " ".join([*words[:at], command + typed[len(core) :], *words[at + 1 :]])


def _cut_short(word: str) -> list[str]:
    """ "resched"."""
    return [command for command in _COMMANDS if len(word) > 5 and command.startswith(word)]


def _slips(word: str) -> list[str]:
    """Any other word that the reader knows, after a slip that seldom makes a word of its own."""
    known = shipped().known
    if word in known or verbs.is_known(word):
        return []
    places = range(1, len(word))
    guesses = [word[:at] + word[at : at + 2][::-1] + word[at + 2 :] for at in places]  # swapped
    guesses += [word[:at] + word[at + 1 :] for at in places if word[at - 1] == word[at]]  # doubled
    guesses += [word[:at] + word[at - 1 :] for at in places]  # or not doubled
    guesses += [re.sub(r"(?<=[aeiou])k$", "ck", word), re.sub(r"(?<=[^e])d$", "ed", word)]
    if len(word) >= _LONG_WORD:
        guesses += [other for other in sorted(known) if _one_edit_apart(word, other)]
        guesses.append(re.sub(r"([aeiou])al$", r"\1le", word))
    return [guess for guess in dict.fromkeys(guesses) if guess in known or verbs.is_known(guess)]


def _one_edit_apart(word: str, command: str) -> bool:
    """A letter dropped, added, mistyped or swapped. For the first, only the next key counts."""
    if word == command or abs(len(word) - len(command)) > 1:
        return False
    if word[0] != command[0]:
        keys = word[0] + command[0]
        return word[1:] == command[1:] and (keys in _KEYBOARD or keys[::-1] in _KEYBOARD)
    same = 0
    while word[same : same + 1] == command[same : same + 1]:
        same += 1
    typed, meant = word[same:], command[same:]
    swapped = typed[:2] == meant[1::-1] and typed[2:] == meant[2:]
    return swapped or typed[1:] in (meant, meant[1:]) or typed == meant[1:]
