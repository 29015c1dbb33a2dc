"""Saying and asking, the same way at a terminal and through a pipe."""

import getpass
import shutil
import sys
import textwrap
from collections.abc import Callable

from assistant.errors import UserError
from assistant.text import printable, unquote
from config import redact


def say(text: str = "", *, hang: int = 0) -> None:
    """Print a paragraph. Links and paths stay whole, so that they can be copied."""
    text = redact(text)
    if sys.stdout.isatty():
        text = textwrap.fill(
            text,
            min(shutil.get_terminal_size().columns, 100),
            subsequent_indent=" " * hang,
            break_long_words=False,
            break_on_hyphens=False,
        )
    print(printable(text), flush=True)


def ask(prompt: str, *, secret: bool = False) -> str:
    """One answer. The end of input counts as Enter, which skips or keeps."""
    try:
        if secret and sys.stdin.isatty():
            answer = getpass.getpass(f"{prompt} (hidden): ")
        else:
            answer = input(f"{prompt}: ")
    except EOFError:
        print()
        return ""
    if not sys.stdin.isatty():
        print()  # nobody's Enter ended the line
    return unquote(answer.removeprefix("\ufeff").strip())


def agrees(question: str) -> bool:
    return ask(f"{question} [y/N]").lower() in ("y", "yes")


def until_settled(prompt: str, act: Callable[[str], None], *, secret: bool = True) -> bool:
    """Act on an answer, and ask again if that fails. False if the user left it failed."""
    settled = True
    while answer := ask(prompt, secret=secret):
        try:
            act(answer)
        except UserError as error:
            say(f"{error} Try again, or press Enter to go on.")
            settled = False
        else:
            return True
    return settled
