"""Which words of a sentence name a file."""

import os
import re
from pathlib import Path

from assistant.language.context import Context
from assistant.language.slots import as_typed
from assistant.text import unquote

TEXT_SUFFIXES = "txt|text|md|markdown|rst|log|csv|tsv|json|ya?ml|toml|ini|cfg|conf|xml|tex|py|env"


def text_file(text: str, context: Context) -> str | None:
    """Words that can only be a file: one that exists, a path, or a text file's name."""
    bare = re.sub(r"^(the|my) ", "", text, flags=re.I)
    for name in (as_typed(text, context), as_typed(bare, context)):
        if _exists(name) and not full_path(name).is_dir():
            return name
    one_name = " " not in name or bare[0] in "\"'“‘"
    if one_name and _looks_like_a_path(name, TEXT_SUFFIXES):
        return name
    return None


def paths(text: str, context: Context) -> list[str] | None:
    """One or more files or folders of any kind. "Duty on the parcel" names none."""
    if _exists(whole := text if text.endswith("..") else as_typed(text, context)):
        return [whole]
    words = re.findall(r'"[^"]+"|\'[^\']+\'|\S+', text.rstrip(".!?,"))
    names = [name for word in words if (name := unquote(word.rstrip(","))) not in ("and", "")]
    plausible = (_exists(name) or _looks_like_a_path(name, "[a-z]+") for name in names)
    if names and all(plausible):
        return names
    return None


def full_path(name: str) -> Path:
    # Path.expanduser raises on a name such as Excel's "~$tasks.csv".
    return Path(os.path.expanduser(name)).absolute()  # noqa: PTH111


def _exists(name: str) -> bool:
    try:
        return bool(name) and full_path(name).exists()
    except (OSError, ValueError):  # too long for a name, for one
        return False


def _looks_like_a_path(name: str, suffixes: str) -> bool:
    found = re.search(rf"^(~?/|\.\.?[/\\]|[a-z]:\\)|\.({suffixes})$", name, re.I)
    return bool(found) and "://" not in name
