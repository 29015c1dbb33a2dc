"""Web addresses: those that a name stands for, and those that the user's own words name."""

import re
from urllib.parse import quote, unquote

from assistant.errors import UserError
from assistant.text import clip

MAX_ADDRESS = 2_000

SITES = {
    **{
        name: f"https://www.{name}.com"
        for name in "amazon bing ebay facebook google instagram linkedin netflix pinterest reddit "
        "tiktok youtube".split()
    },
    "chatgpt": "https://chatgpt.com",
    "duckduckgo": "https://duckduckgo.com",
    "github": "https://github.com",
    "gmail": "https://mail.google.com",
    "google calendar": "https://calendar.google.com",
    "google docs": "https://docs.google.com",
    "google drive": "https://drive.google.com",
    "google maps": "https://maps.google.com",
    "hacker news": "https://news.ycombinator.com",
    "outlook": "https://outlook.live.com",
    "spotify": "https://open.spotify.com",
    "stack overflow": "https://stackoverflow.com",
    "twitch": "https://www.twitch.tv",
    "twitter": "https://x.com",
    "whatsapp": "https://web.whatsapp.com",
    "wikipedia": "https://www.wikipedia.org",
}
SEARCHES = {
    "web": "https://www.google.com/search?q=",
    "youtube": "https://www.youtube.com/results?search_query=",
}

# Not every ending there is: .md, .py, .sh and .zip are far more often files.
_ENDINGS = "com|org|net|edu|gov|io|dev|app|ai|co|me|tv|info|eu|uk|us|ca|au|nz|in|de|fr|es|it|nl|jp"
_TYPED = rf"(https?://|www\.)\S+|([\w-]+\.)+({_ENDINGS})(:\d+)?([/?#]\S*)?"


def is_site(text: str) -> bool:
    return text.lower() in SITES or bool(re.fullmatch(_TYPED, text, re.I))


def address(text: str) -> str:
    """The http(s) address for a name or a link, with nothing in it that a program could obey."""
    url = SITES.get(text.strip().lower(), text.strip())
    if re.match(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?#]|$)", url):
        url = f"https://{url}"
    parts = re.fullmatch(r"(https?://(?:[\w.-]+|\[[\da-f:]+\])(?::\d+)?)([/?#].*)?", url, re.I)
    if not parts or not url.isprintable() or len(url) > MAX_ADDRESS:
        raise UserError(
            f"{clip(text, 60)!r} is not a web address that can be opened. "
            "Give an http or https link with no password in it, like example.com."
        )
    return parts[1].lower() + quote(parts[2] or "", safe="/?#&=%+:@,!*")


def spellings(url: str) -> list[str]:
    """The ways in which a user may have typed this very address.

    None is only a part of it, since a path that the model added could carry data.
    """
    essence = _essence(url)
    names = [name for name, known in SITES.items() if _essence(address(known)) == essence]
    for rest in (essence, unquote(essence)):
        starts = ("", "www.", "https://", "https://www.", "http://", "http://www.")
        names += [start + rest for start in starts if is_site(start + rest)]
    return names


def _essence(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.").rstrip("/")
